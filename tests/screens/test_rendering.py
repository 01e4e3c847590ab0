import asyncio
from collections import Counter

from django.template import Template
from django.utils.translation import get_language

from games.access import Viewer
from games.engine import Event
from games.live.connection import Connection
from games.live.identity import Identity
from games.live.rooms import TableRoom
from games.screens import region as regions
from games.screens.region import region, render
from games.screens.room import load_room
from tests.support.cast import arrange_table, send, start_game


def forget_renderings():
    for kept in vars(regions).values():
        if hasattr(kept, "cache_clear"):
            kept.cache_clear()


def show_to_spectators(room, table, languages):
    frames = []

    async def collect(message):
        frames.append(message["text"])

    room.connections = {Connection(collect, Identity(Viewer()), language) for language in languages}
    asyncio.run(room.show_table(table))
    return frames


def test_200_spectators_share_one_rendering_a_language(ana, ben, cleo, monkeypatch):
    game = start_game(ana, ben, cleo)
    arrange_table(game, ["9C KD QD", "KH QH", "KS QS"])
    room, table = TableRoom(*load_room(pk=game.pk)), send(game, 0, "play", "9C")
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


def test_a_blank_reads_as_the_same_value_would():
    for name in ("Cléo", "<b>&'\"", "100%s {x}", ""):
        for language in ("en", "fr"):
            values = {"name": name, "next": "Ben"}
            filled = region("status", i_am_next=False).filled(**values)
            assert render(filled, language) == render(region("status", i_am_next=False, **values), language)


def test_an_event_names_both_its_people_and_escapes_them():
    caught = region("event", event=Event("caught", 2, number=2, target=0))
    html = render(caught.filled(number=0, name="<Ana>", target=""), "en")
    assert html == '<li data-event="0 caught 2 2 0">&lt;Ana&gt; catches Anonymous, who draws 2 cards.</li>'
