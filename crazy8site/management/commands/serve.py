import asyncio
import errno
import logging
import os
import socket
import threading
from argparse import ArgumentParser
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from accounts.addresses import Listener, record_listener
from crazy8site import patches
from crazy8site.hosting import open_files, preparation
from crazy8site.hosting.backups import keys
from crazy8site.hosting.daphne_server import LeanSocket, Server, reactor, twisted_loop
from crazy8site.hosting.greeting import greeting
from crazy8site.hosting.http_limits import BoundedChannel
from crazy8site.hosting.static_files import collect_if_changed

LARGEST_FRAME = 64 * 1024
LONGEST_SHUTDOWN = 2  # seconds; players cannot come back until the next process has started
BACKLOG = 1024  # after a restart, every player reconnects at once

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Prepare the database and run the site."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help=_("0.0.0.0 lets other devices in."))
        parser.add_argument(
            "--port", type=int, default=8000, help=_("8000 unless given. 0 picks a free one.")
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        host, port = _free_address(host, port)
        preparation.check_redis()
        refusal = _(
            "Another Crazy 8 process is using this database. Stop it, or give every process the same "
            "REDIS_URL: without Redis, one process does not hear of the moves made on another."
        )
        with preparation.claim_database(shared=bool(settings.REDIS_URL), refusal=refusal):
            preparation.migrate()
            with preparation.failures_explained():
                str(settings.SECRET_KEY)  # made on first use
                collect_if_changed()
                keys.note_key_in_use()
                record_listener(Listener(host, port))
            self.run_daphne(host, port)

    def run_daphne(self, host: str, port: int) -> None:
        from crazy8site.asgi import (  # reads the static files just collected
            application,
            start_background_work,
        )

        warning = preparation.encoding_warning()
        open_files.raise_limit_and_watch()
        patches.use_monotonic_timers(reactor)
        patches.notice_reset_connections(reactor)

        def get_ready() -> None:
            patches.use_protocols(server, BoundedChannel, LeanSocket)
            twisted_loop.call_soon(start)

        def start() -> None:
            start_background_work()
            self.stdout.write("\n".join(greeting(host, port)))
            self.stdout.flush()
            if warning:  # not sooner, since scripts read the first line
                logger.warning(warning)

        [endpoint] = build_endpoint_description_strings(host=host, port=port)
        server = Server(
            application,
            endpoints=[f"{endpoint}:backlog={BACKLOG}"],
            websocket_max_message_size=LARGEST_FRAME,
            websocket_max_frame_size=LARGEST_FRAME,
            ready_callable=get_ready,
        )
        server.run()
        _exit_soon_at_the_latest()
        twisted_loop.run_until_complete(_end_remaining_tasks())
        if server.abort_start:  # while the database was being prepared
            raise _port_taken(port)


def _exit_soon_at_the_latest() -> None:
    """Python waits at exit for every request's thread, and one may be stuck. Nothing shown is uncommitted."""
    timer = threading.Timer(2 * LONGEST_SHUTDOWN, os._exit, [0])
    timer.daemon = True
    timer.start()


async def _end_remaining_tasks() -> None:
    """Daphne stops its loop under any request that came as it shut down, whose thread would never end."""
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=LONGEST_SHUTDOWN)


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Tried before anything slow, and because Daphne only logs a failure to listen."""
    if not 0 <= port <= 65535:
        raise CommandError(_("--port must be between 0 and 65535."))
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host.strip("[]"), port, family)[0][4]
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except (OSError, UnicodeError) as error:
        code = None if isinstance(error, UnicodeError | socket.gaierror) else error.errno
        if code == errno.EADDRINUSE:
            raise _port_taken(port) from None
        if code is None or code == errno.EADDRNOTAVAIL:
            message = _(
                "“%(host)s” is not an address of this machine. Try --host 127.0.0.1 or --host 0.0.0.0."
            )
            raise CommandError(message % {"host": host}) from None
        message = _("Cannot listen on port %(port)d: %(cause)s.")
        raise CommandError(message % {"port": port, "cause": os.strerror(code)}) from None


def _port_taken(port: int) -> CommandError:
    message = _("Port %(port)d is already in use. Stop what is using it, or choose another with --port.")
    return CommandError(message % {"port": port})
