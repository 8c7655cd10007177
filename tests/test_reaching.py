"""Getting a phone to the page: the address, the QR code, and the listening socket."""

import asyncio
import io
import socket
import time
from ipaddress import IPv4Address

import cv2
import ifaddr
import numpy as np
import pytest
from rich.console import Console
from rich.text import Text

from setvision.cli.qr_code import show_qr_code
from setvision.web import addresses
from setvision.web.listener import accept_forever

LINUX = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
tun0\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0
eth1\t00000000\t0138A8C0\t0003\t0\t0\t1000\t00000000\t0\t0\t0
wlan0\t00000000\t0100000A\t0003\t0\t0\t600\t00000000\t0\t0\t0
"""
MACOS = "   route to: default\ndestination: default\n    gateway: 10.0.0.1\n  interface: wlan0\n      flags: <UP>\n"
WINDOWS = """Active Routes:
Network Destination        Netmask          Gateway       Interface  Metric
          0.0.0.0          0.0.0.0     192.168.56.1     192.168.56.2    281
          0.0.0.0          0.0.0.0         10.0.0.1         10.0.0.7     35
        127.0.0.0        255.0.0.0         On-link         127.0.0.1    331
Persistent Routes:
          0.0.0.0          0.0.0.0     192.168.56.1  Default
"""
ADAPTERS = {
    "lo": "127.0.0.1",
    "VMware Virtual Ethernet Adapter": "192.168.1.1",
    "bridge100": "192.168.2.1",
    "eth1": "192.168.56.2",
    "wlan0": "10.0.0.7",
}


@pytest.mark.parametrize(
    ("table", "first_two"),
    [*((table, ["10.0.0.7", "192.168.56.2"]) for table in (LINUX, MACOS, WINDOWS)), ("", ["192.168.56.2", "10.0.0.7"])],
)
def test_the_default_route_comes_first_and_virtual_adapters_last(monkeypatch, table, first_two):
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in ADAPTERS.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "routing_table", lambda: table)
    assert addresses.own_addresses() == list(map(IPv4Address, [*first_two, "192.168.1.1", "192.168.2.1", "127.0.0.1"]))


@pytest.mark.parametrize(
    ("name", "prefix", "table"),
    [
        ("tun0", 24, LINUX.replace("00000080", "00000000")),
        ("office", 32, LINUX.replace("00000080", "00000000").replace("tun0", "office")),
        ("utun4", 24, MACOS.replace("wlan0", "utun4")),
        ("WireGuard Tunnel", 24, WINDOWS + "  0.0.0.0   0.0.0.0   On-link   192.168.0.2   5\n"),
    ],
    ids=["tun", "any name", "macOS", "Windows"],
)
def test_a_vpn_that_takes_all_traffic_is_not_what_phones_are_given(monkeypatch, name, prefix, table):
    own = {name: ("192.168.0.2", prefix), "wlan0": ("10.0.0.7", 24), "docker0": ("172.17.0.1", 16)}
    adapters = [ifaddr.Adapter(each, each, [ifaddr.IP(*own[each], each)]) for each in own]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "routing_table", lambda: table)
    assert addresses.own_addresses()[0] == IPv4Address("10.0.0.7")


def test_a_coarse_system_clock_is_not_the_one_that_phones_are_told(cli, monkeypatch):
    hosts = []
    monkeypatch.setattr("setvision.web.server.Server.run", lambda _, host, *rest: hosts.append(host))
    monkeypatch.setattr("time.monotonic", lambda real=time.monotonic: real() // 0.0156 * 0.0156)
    cli("serve", "--port", 0, "--no-record")
    assert len({hosts[0].clock() for _ in range(1000)}) > 100


def as_a_terminal_shows(printed, paper):
    """A grey picture of it, on a terminal whose own background is `paper`."""
    rows, console = [], Console()
    for line in map(Text.from_ansi, printed.splitlines()):
        cells = []
        for offset, letter in enumerate(line.plain):
            style = line.get_style_at_offset(console, offset)
            ink = style.color.get_truecolor().red if style.color else 255 - paper
            back = style.bgcolor.get_truecolor().red if style.bgcolor else paper
            cells.append([ink if letter in "▀█" else back, ink if letter in "▄█" else back])
        rows.append(np.array(cells, np.uint8).T)
    return np.pad(np.kron(np.vstack(rows), np.ones((6, 6), np.uint8)), 30, constant_values=paper)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("paper", [0, 255])
def test_the_qr_code_is_dark_on_light_in_any_terminal(monkeypatch, encoding, paper):
    address, stream = "https://192.168.1.20:8000/?token=abcdefghijklmnopqrstuvwx", io.BytesIO()
    monkeypatch.setattr("sys.stderr", terminal := io.TextIOWrapper(stream, encoding))
    monkeypatch.setenv("NO_COLOR", "1")
    show_qr_code(address)
    terminal.flush()
    picture = as_a_terminal_shows(stream.getvalue().decode(encoding), paper)
    assert picture[31, 31] == 255
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == address


def test_an_accept_error_does_not_end_the_listening():
    class FailsOnce(socket.socket):
        failed = False

        def accept(self):
            accepted = super().accept()
            if self.failed:
                return accepted
            self.failed = True
            accepted[0].close()
            raise OSError(64, "The specified network name is no longer available")

    class Greeter(asyncio.Protocol):
        def connection_made(self, transport):
            transport.write(b"hello")
            transport.close()

    async def two_visits(listening):
        accepting, heard = asyncio.create_task(accept_forever(listening, Greeter, None)), []
        for _ in range(2):
            reader, writer = await asyncio.open_connection(*listening.getsockname())
            heard.append(await asyncio.wait_for(reader.read(), 30))
            writer.close()
        accepting.cancel()
        return heard

    with FailsOnce() as listening, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        listening.bind(("127.0.0.1", 0))
        listening.listen()
        assert runner.run(two_visits(listening)) == [b"", b"hello"]
