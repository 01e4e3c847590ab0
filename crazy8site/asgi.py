import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crazy8site.settings")
http_application = get_asgi_application()

from games.live import background, routing  # noqa: E402 - these need Django to be set up

from .hosting import health  # noqa: E402

router = ProtocolTypeRouter({"http": http_application, "websocket": routing.application})


async def application(scope: Any, receive: Any, send: Any) -> None:
    # Daphne has no start-up event. `serve` starts these itself; any other launcher relies on this line.
    background.start()
    is_probe = scope["type"] == "http" and scope["path"] == health.PATH
    await (health.application if is_probe else router)(scope, receive, send)
