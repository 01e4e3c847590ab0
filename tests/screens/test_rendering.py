import asyncio
from collections import Counter

from django.template import Template
from django.utils.translation import get_language

from games.access import Viewer
from games.live.connection import Connection
from games.live.identity import Identity
from games.live.rooms import TableRoom
from games.lobbies import chat
from games.lobbies.listing import load_listing
from games.lobbies.state import load_lobby_and_table
from games.screens import region as regions
from games.screens.listing import FrontScreen
from games.screens.region import render_all
from games.screens.room import TableScreen, all_regions
from tests.support.cast import arrange_table, finished_game, open_lobby, send, start_game


def forget_renderings():
    for kept in vars(regions).values():
        if hasattr(kept, "cache_clear"):
            kept.cache_clear()


def show_to_spectators(room, table, languages):
    frames = []

    async def collect(message):
        frames.append(message["text"])

    room.connections = {Connection(collect, Identity(Viewer()), language) for language in languages}
    for connection in room.connections:
        connection.room = room
    asyncio.run(room.hear_move(table))
    return frames


def test_200_spectators_share_one_rendering_a_language(ana, ben, cleo, monkeypatch):
    game = start_game(ana, ben, cleo)
    arrange_table(game, ["9C KD QD", "KH QH", "KS QS"])
    room = TableRoom(TableScreen(game.lobby.slug))
    room.state, table = room.screen.load(), send(game, 0, "play", "9C")
    renderings, render_template = Counter(), Template.render

    def counted(template, context):
        renderings[template.name, get_language(), repr(context.flatten())] += 1
        return render_template(template, context)

    forget_renderings()
    monkeypatch.setattr(Template, "render", counted)
    frames = show_to_spectators(room, table, ["en", "fr"] * 100)

    assert sorted(Counter(frames).values()) == [100, 100]
    assert {language for _name, language, _values in renderings} == {"en", "fr"}
    assert set(renderings.values()) == {1}


def test_screens_read_no_database(ana, ben, django_assert_num_queries):
    lobbies = [open_lobby(ana, ben), start_game(ana, ben).lobby, finished_game(ana, ben).lobby]
    for lobby in lobbies:
        chat.say(lobby.pk, ben, "Hello")
        room, listing, viewer = load_lobby_and_table(lobby.slug), load_listing(), Viewer.of(ana)
        forget_renderings()
        with django_assert_num_queries(0):
            assert (
                "Hello"
                in render_all(all_regions(viewer, *room) | FrontScreen().regions(listing, viewer))["messages"]
            )
