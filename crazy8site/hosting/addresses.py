"""The names by which this machine can be reached."""

import socket
from ipaddress import ip_address

import ifaddr


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, those that a phone on the same network could open."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    return [ip for ip in found if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)]


def own_hosts() -> list[str]:
    name = socket.gethostname()
    return ["localhost", "127.0.0.1", "[::1]", name, f"{name}.local", *network_addresses()]
