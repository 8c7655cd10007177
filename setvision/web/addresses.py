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
_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap|wg)|tailscale|hyper-v|virtual|vpn|wireguard", re.IGNORECASE
)
_HOST_NAME = re.compile(r"(?=.{1,253}$)[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*")
# A default route in each system's table. `via` is the adapter's name or its address, and the least `metric` wins.
_DEFAULT_ROUTES = (
    r"^(?P<via>\S+)\t0{8}\t(\w+\t){4}(?P<metric>\d+)\t0{8}\b",  # Linux
    r"^ *interface: (?P<via>\S+)(?P<metric>)",  # macOS
    r"^ *0\.0\.0\.0 +0\.0\.0\.0 +.+ (?P<via>[\d.]+) +(?P<metric>\d+)\s*$",  # Windows
)


def own_addresses() -> list[IPv4Address]:
    """The default route's comes first, then those that a phone most likely reaches, and loopback last."""
    default = default_route(routing_table())
    ranks = {IPv4Address("127.0.0.1"): (True,) * 5}
    for adapter in ifaddr.get_adapters():
        virtual = bool(_VIRTUAL_ADAPTER.search(adapter.nice_name))
        for address in (IPv4Address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not address.is_loopback:
                aside = default not in (adapter.nice_name, str(address))
                ranks[address] = (False, address.is_link_local, aside, virtual, not str(address).startswith("192.168."))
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


def default_route(table: str) -> str | None:
    """The name or the address of the adapter that carries the default route."""
    routes = [found for pattern in _DEFAULT_ROUTES for found in re.finditer(pattern, table, re.MULTILINE)]
    return min(routes, key=lambda route: int(route["metric"] or 0))["via"] if routes else None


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
