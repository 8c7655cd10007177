"""This computer's own network addresses, read from its adapters and its routing table."""

from __future__ import annotations

import re
import subprocess
import sys
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

from setvision.errors import SetvisionError

# Windows names an adapter by its description, as in "VMware Virtual Ethernet Adapter".
_VIRTUAL_ADAPTER = re.compile(r"^(docker|br-|bridge|veth|virbr|vbox|vmnet)|hyper-v|virtual", re.IGNORECASE)
_TUNNEL = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|gpd|cscotun)|vpn|tunnel|wintun|wireguard|tailscale|zerotier|nordlynx|mullvad|proton"
    r"|warp|anyconnect|pangp|fortinet|juniper|zscaler|wan miniport",
    re.IGNORECASE,
)
_LONGEST_SHARED_PREFIX = 29  # A smaller network joins only two ends.
_HOST_NAME = re.compile(r"(?=.{1,253}$)[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*")
# A default route in each system's table. `via` is the adapter's name or its address, and the least `metric` wins.
_DEFAULT_ROUTES = (
    r"^(?P<via>\S+)\t0{8}\t(\w+\t){4}(?P<metric>\d+)\t0{8}\b",  # Linux
    r"^ *interface: (?P<via>\S+)(?P<metric>)",  # macOS
    r"^ *0\.0\.0\.0 +0\.0\.0\.0 +.+ (?P<via>[\d.]+) +(?P<metric>\d+)\s*$",  # Windows
)


def own_addresses() -> list[IPv4Address]:
    """Those that a phone most likely reaches come first, and loopback last. A VPN may have the best default route."""
    routes = default_routes(routing_table())
    ranks: dict[IPv4Address, tuple[int, ...]] = {IPv4Address("127.0.0.1"): (1,)}
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name
        for each in adapter.ips:
            if isinstance(each.ip, str) and not (address := IPv4Address(each.ip)).is_loopback:
                is_tunnel = bool(_TUNNEL.search(name)) or each.network_prefix > _LONGEST_SHARED_PREFIX
                route = next((place for place, via in enumerate(routes) if via in (name, each.ip)), len(routes))
                is_virtual, is_usual = bool(_VIRTUAL_ADAPTER.search(name)), each.ip.startswith("192.168.")
                ranks[address] = (0, address.is_link_local, is_tunnel, route, is_virtual, not is_usual)
    return sorted(ranks, key=lambda address: (ranks[address], address))


def routing_table() -> str:
    """As the system prints it. Empty where it cannot be read."""
    try:
        if sys.platform == "linux":
            return Path("/proc/net/route").read_text(errors="replace")
        command = ["route", "print", "-4"] if sys.platform == "win32" else ["route", "-n", "get", "default"]
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def default_routes(table: str) -> list[str]:
    """The name or the address of each adapter that carries a default route, the preferred one first."""
    routes = [found for pattern in _DEFAULT_ROUTES for found in re.finditer(pattern, table, re.MULTILINE)]
    return [route["via"] for route in sorted(routes, key=lambda route: int(route["metric"] or 0))]


def checked_address(typed: str) -> str:
    """An IPv4 address or a host's name, as a browser will send it. Raises SetvisionError."""
    host = typed.strip().lower()
    try:
        if host.replace(".", "").isdigit():
            if not IPv4Address(host).is_unspecified:
                return host
        elif _HOST_NAME.fullmatch(host):
            return host
    except ValueError:
        pass
    raise SetvisionError(f'--address takes this computer\'s address alone, such as 192.168.1.20, not "{typed}".')
