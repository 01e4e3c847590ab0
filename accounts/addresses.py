"""The names by which this machine can be reached, and where ``serve`` listens."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple

import ifaddr
from django.conf import settings

LISTENER_FILE = "last-served-at"


class Listener(NamedTuple):
    """An IP address and a port, as ``serve`` takes them."""

    host: str = "127.0.0.1"
    port: int = 8000
    site_url: str = ""  # its CRAZY8_URL

    @property
    def is_on_every_network(self) -> bool:
        return ip_address(self.host).is_unspecified

    @property
    def local_origin(self) -> str:
        """Where a browser on this machine finds it."""
        loopback = "::1" if ":" in self.host else "127.0.0.1"
        return _origin(loopback if self.is_on_every_network else self.host, self.port)

    @property
    def network_origins(self) -> list[str]:
        """Where other devices find it, the likeliest first."""
        hosts = network_addresses() if self.is_on_every_network else [self.host]
        return [_origin(host, self.port) for host in hosts if not is_local(host)]


def record_listener(listener: Listener) -> None:
    """Kept in the data folder, since commands such as ``resetlink`` run in another process."""
    listener = listener._replace(site_url=settings.SITE_URL)
    if listener != last_listener():
        (settings.DATA_DIR / LISTENER_FILE).write_text(" ".join(map(str, listener)) + "\n")


def last_listener() -> Listener:
    """Where ``serve`` last started, or where it starts by default."""
    with suppress(OSError, ValueError):
        host, port, *site_url = (settings.DATA_DIR / LISTENER_FILE).read_text().split()
        return Listener(str(ip_address(host)), int(port), *site_url[:1])
    return Listener()


def is_local(host: str) -> bool:
    """Whether this name or IP address leads each device to itself."""
    try:
        address = ip_address(host)
    except ValueError:
        return f".{host}".removesuffix(".").endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, those that a phone on the same network could open.

    Home routers give out 192.168.x.x, which comes first. Docker takes 172.x.x.x, which comes last.
    """
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [ip for ip in found if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))


def own_hosts() -> list[str]:
    name = socket.gethostname()
    return ["localhost", "127.0.0.1", "[::1]", name, f"{name}.local", *network_addresses()]


def _origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
