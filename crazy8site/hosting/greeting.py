"""What `serve` tells the host once the site is up."""

import os
import shlex
import sys
from collections.abc import Iterator
from ipaddress import ip_address
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from .addresses import network_addresses
from .preparation import database_name


def greeting(host: str, port: int) -> Iterator[str]:
    address = ip_address(host)
    local = ("127.0.0.1" if address.version == 4 else "::1") if address.is_unspecified else host
    yield f"Crazy 8 is running at {_url(local, port)}"  # in no other language: scripts wait for these words
    if settings.SITE_URL:
        yield _("Players open %(url)s") % {"url": f"{settings.SITE_URL}/"}
    elif address.is_unspecified:
        for reachable in network_addresses():
            yield _("On a phone on the same network, open %(url)s") % {"url": _url(reachable, port)}
    elif address.is_loopback:
        yield _("Only this computer can open it. To let phones in, add --host 0.0.0.0")

    details = {
        "folder": settings.DATA_DIR,
        "database": database_name(),
        "command": _command("createsuperuser"),
    }
    if connection.vendor == "sqlite":
        yield _("Data is kept in %(folder)s") % details
        yield _("To make an admin: %(command)s") % details
    else:
        yield _("Data is kept in %(database)s and %(folder)s") % details
        yield _("To make an admin, with the same DATABASE_URL: %(command)s") % details


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _command(name: str) -> str:
    """A line that reaches this site's data from any folder of another terminal."""
    program = Path(sys.argv[0]).absolute()
    line = shlex.join([*([sys.executable] if program.suffix == ".py" else []), str(program), name])
    if {"CRAZY8_DATA_DIR", "XDG_DATA_HOME"} & os.environ.keys():
        return f"CRAZY8_DATA_DIR={shlex.quote(str(settings.DATA_DIR))} {line}"
    return line
