import os
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, twisted_loop
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection

from crazy8site.static_files import collect_if_changed

LARGEST_FRAME = 64 * 1024


class Command(BaseCommand):
    help = "Prepare the database and run the site."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            with socket.create_server((host, port)) as probe:
                port = probe.getsockname()[1]
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from None
        if not os.access(settings.DATA_DIR, os.W_OK):
            raise CommandError(f"Cannot write to {settings.DATA_DIR}. Set CRAZY8_DATA_DIR to another folder.")
        try:
            call_command("migrate", interactive=False, verbosity=0)
        except DatabaseError as error:
            raise CommandError(f"Cannot use the database: {str(error).splitlines()[0]}") from None
        connection.close()
        str(settings.SECRET_KEY)
        collect_if_changed()

        from crazy8site.asgi import application  # reads the static files just collected
        from games.live import background

        def announce() -> None:
            background.start()
            self.stdout.write(f"Crazy 8 is running at http://{host}:{port}/")
            self.stdout.write(f"Data is kept in {settings.DATA_DIR}")
            self.stdout.write(f"To make an admin: {sys.executable} {sys.argv[0]} createsuperuser")
            self.stdout.flush()

        # A thread that is rendering a page would otherwise keep a move waiting 5 ms at each step.
        sys.setswitchinterval(0.0005)
        twisted_loop.call_soon(announce)
        Server(
            application,
            endpoints=build_endpoint_description_strings(host=host, port=port),
            websocket_max_message_size=LARGEST_FRAME,
            websocket_max_frame_size=LARGEST_FRAME,
        ).run()
