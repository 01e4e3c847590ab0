"""What `serve` tells the host once the site is up."""

import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from accounts.addresses import Listener, is_local

from .preparation import database_name


def greeting(host: str, port: int) -> Iterator[str]:
    listener = Listener(host, port)
    yield f"Crazy 8 is running at {listener.local_origin}/"  # never translated: scripts wait for these words
    if settings.SITE_URL:
        yield _("Players open %(url)s") % {"url": f"{settings.SITE_URL}/"}
    elif listener.is_on_every_network:
        for origin in listener.network_origins:
            yield _("On a phone on the same network, open %(url)s") % {"url": f"{origin}/"}
    elif is_local(host):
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


def _command(name: str) -> str:
    """A line that reaches this site's data from any folder of another terminal."""
    program = Path(sys.argv[0]).absolute()
    line = shlex.join([*([sys.executable] if program.suffix == ".py" else []), str(program), name])
    if {"CRAZY8_DATA_DIR", "XDG_DATA_HOME"} & os.environ.keys():
        return f"CRAZY8_DATA_DIR={shlex.quote(str(settings.DATA_DIR))} {line}"
    return line
