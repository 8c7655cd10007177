"""This computer's own network addresses, read from its adapters."""

from __future__ import annotations

from ipaddress import IPv4Address

import ifaddr

_VIRTUAL_ADAPTERS = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vbox",
    "vmnet",
    "utun",
    "tun",
    "tailscale",
    "hyper-v",
    "virtual",
)


def own_addresses() -> list[IPv4Address]:
    """Those that a phone on the same Wi-Fi most likely reaches come first, and loopback last."""
    ranked = {(True, True, True, True, IPv4Address("127.0.0.1"))}
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS)
        for address in (IPv4Address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not address.is_loopback:
                ranked.add((False, address.is_link_local, virtual, not str(address).startswith("192.168."), address))
    return [entry[-1] for entry in sorted(ranked)]
