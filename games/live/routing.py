"""The addresses of the sockets."""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import path, re_path

from .consumers import DisplayConsumer, PageConsumer, TableConsumer, TournamentConsumer


class UnknownAddress(AsyncWebsocketConsumer):
    """Turns the socket away. Without it, the router would log an error."""

    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()


def _view(consumer: type[AsyncWebsocketConsumer]) -> Any:
    return consumer.as_asgi()


routes: list[Any] = [
    path("live/", _view(PageConsumer)),
    path("table/<slug:slug>/live/", _view(TableConsumer)),
    path("events/<slug:slug>/live/", _view(TournamentConsumer)),
    path("tv/live/", _view(DisplayConsumer)),
    re_path("", _view(UnknownAddress)),
]
application = URLRouter(routes)
