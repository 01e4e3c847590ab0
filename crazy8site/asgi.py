import asyncio
import os
from functools import cache, partial
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crazy8site.settings")
http_application = get_asgi_application()

from games.api import streams  # noqa: E402 - these need Django to be set up
from games.live import background, consumers  # noqa: E402

from .hosting import health, overload, tuning  # noqa: E402
from .hosting.backups import automatic, keys, moves  # noqa: E402

# The command line has checked these already, but another launcher has not.
moves.refuse_moved()
keys.refuse_half_restored()

router = ProtocolTypeRouter(
    {"http": partial(overload.admit, http_application), "websocket": consumers.ScreenConsumer.as_asgi()}
)


@cache
def start_background_work() -> list[asyncio.Task[None]]:
    """Call it on the running loop. Only the first call counts, and the cache keeps its tasks alive."""
    backups = background.Job(automatic.keep_up, automatic.CHECK_EVERY)
    return background.start(
        [*tuning.take_over(), backups, background.Job(streams.check_streams, streams.CHECK_EVERY)]
    )


async def application(scope: Any, receive: Any, send: Any) -> None:
    # Daphne has no start-up event. `serve` calls this itself; any other launcher relies on this line.
    start_background_work()
    is_probe = scope["type"] == "http" and scope["path"] in (health.PATH, health.ALIVE_PATH)
    await (health.application if is_probe else router)(scope, receive, send)
