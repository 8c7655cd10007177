"""The certificate and the two tokens for `--lan`. They are made once, and only this user can read them."""

from __future__ import annotations

import json
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from setvision.errors import SetvisionError
from setvision.files import data_folder, write_whole
from setvision.web.addresses import own_addresses

_VALID_DAYS = 800  # Apple devices refuse a certificate that lasts over 825.
_TOKENS, _CERTIFICATE = "tokens.json", "certificate.pem"
_PRIVATE = 0o600


@dataclass(frozen=True)
class Pairing:
    """`certificate` holds the private key too."""

    host_token: str
    player_token: str
    certificate: Path


def load() -> Pairing:
    folder = data_folder() / "pairing"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    tokens, certificate = folder / _TOKENS, folder / _CERTIFICATE
    if not tokens.exists():
        fresh = {"version": 1, "host": secrets.token_urlsafe(18), "player": secrets.token_urlsafe(18)}
        write_whole(tokens, json.dumps(fresh).encode(), _PRIVATE)
    try:
        if not certificate.exists() or x509.load_pem_x509_certificate(
            certificate.read_bytes()
        ).not_valid_after_utc < datetime.now(UTC):
            write_whole(certificate, _new_certificate(), _PRIVATE)
        stored = json.loads(tokens.read_bytes())
        if not all(isinstance(stored[role], str) and len(stored[role]) >= 16 for role in ("host", "player")):
            raise ValueError("weak token")
    except (ValueError, LookupError, TypeError) as error:
        raise SetvisionError(f"The pairing in {folder} is damaged. Add --reset-pairing.") from error
    return Pairing(stored["host"], stored["player"], certificate)


def forget() -> None:
    for name in (_TOKENS, _CERTIFICATE):
        (data_folder() / "pairing" / name).unlink(missing_ok=True)


def _new_certificate() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "setvision")])
    names = [x509.DNSName("localhost"), *map(x509.IPAddress, own_addresses())]
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=_VALID_DAYS))
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return certificate.public_bytes(serialization.Encoding.PEM) + private
