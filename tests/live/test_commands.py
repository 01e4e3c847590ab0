"""Who may send what on a table's socket, and what happens to a command that comes twice or late."""

import asyncio
import time

import pytest

from games.engine.actions import VERBS
from games.live.connection import CloseCode
from games.play.commands import TABLE_VERBS
from tests.support.crowd import (
    answers_to,
    assert_shown_nothing,
    close_code,
    new_moderator,
    newcomer,
    newcomers,
    party_of,
    table_shown,
)
from tests.support.visitor import Screen, Socket, Visitor

# At the start of a private game: the refusal that the player on turn gets, and the one another player gets.
REFUSALS = {
    "play": (None, "not_your_turn"),
    "draw": (None, "not_your_turn"),
    "pass": ("draw_first", "not_your_turn"),
    "announce": ("not_last_card", "not_last_card"),
    "catch": ("nothing_to_catch", "nothing_to_catch"),
    "leave": (None, None),
    "come_back": (None, None),
    "nudge": ("not_absent", "not_absent"),
    "hand_over": ("not_absent", "not_absent"),
    "pause": (None, None),
    "resume": (None, None),
    "end": (None, None),
    "play_on": (None, None),
    "ready": (None, None),
    "pace": ("not_alone", "not_alone"),
}
EVERY_VERB = (*VERBS, *TABLE_VERBS)


async def party_that_can_play(site, people=3, **options):
    while (party := await party_of(site, people, **options)).sockets[0].next_command()["do"] != "play":
        pass
    return party


def command_for(party, verb):
    """As good a command as seat 0 could send. It also claims that seat, which must count for nothing."""
    play = party.sockets[0].next_command()
    details = {"play": play, "pace": {"pace": "fast"}}
    details |= {verb: {"target": 2} for verb in ("catch", "nudge", "hand_over")}
    return {"do": verb, "token": play["token"], "seat": 0, **details.get(verb, {})}


async def test_every_command_from_each_player(site):
    people = await newcomers(site, 3)
    for verb in EVERY_VERB:
        party = await party_that_can_play(site, people, visibility="private", timer="none")
        command = command_for(party, verb)
        for seat in (1, 0):
            revision, refusal = party.stored("revision"), REFUSALS[verb][seat]
            host_seat = party.people.index(people[0])
            if verb == "pace" and seat == host_seat:
                refusal = None
            elif verb == "hand_over" and host_seat not in (seat, 0):
                refusal = "not_host"
            assert await answers_to(party.sockets[seat], command) == ([refusal] if refusal else []), verb
            if refusal:
                assert party.stored("revision") == revision, verb
            elif verb in ("play", "draw", "leave", "end"):
                assert party.stored("revision") > revision, verb


async def test_a_player_leaves_only_their_own_seat(site):
    party = await party_of(site)
    await answers_to(party.sockets[1], {"do": "leave", "seat": 0, "target": 0})
    assert site.sql('SELECT "index" FROM games_seat WHERE game_id = %s AND stand_in', party.id) == [(1,)]


async def test_nobody_can_hold_up_a_public_table(site):
    party = await party_of(site)
    commands = [command_for(party, verb) for verb in ("pause", "resume", "end", "play_on", "hand_over")]
    assert await answers_to(party.sockets[1], *commands) == ["public"] * 4 + ["timed"]


@pytest.mark.parametrize("visibility", ["public", "private"])
async def test_every_command_from_those_without_a_seat(site, visibility):
    party = await party_that_can_play(site, visibility=visibility)
    revision, commands = party.stored("revision"), [command_for(party, verb) for verb in EVERY_VERB]
    anonymous, stranger, moderator = Visitor(site.url), await newcomer(site), await new_moderator(site)
    for visitor in (anonymous, stranger, moderator):
        if visibility == "public" or visitor is moderator:
            socket = await visitor.socket(party.path)
            assert await answers_to(socket, *commands) == ["not_seated"] * len(commands)
            assert not {"hand", "messages"} & socket.regions.keys()
        else:
            socket = Socket(await visitor.raw_socket(party.path))
            await assert_shown_nothing(socket)
            assert await answers_to(socket, *commands) == ["not_seated"] * len(commands)
    assert party.stored("revision") == revision


async def test_commands_where_there_is_no_game(site):
    host = await newcomer(site)
    draw = {"do": "draw", "token": 1}
    assert await answers_to(await host.socket("/"), draw) == ["no_table"]
    assert await answers_to(await host.socket(await host.open_lobby()), draw) == ["not_started"]
    assert await close_code(Socket(await host.raw_socket("/table/nowhere/"))) == CloseCode.RELOAD


async def test_a_move_sent_many_times_from_two_tabs_is_made_once(site):
    party = await party_of(site)
    tabs = [party.sockets[0], await party.people[0].socket(party.path)]
    token, revision = tabs[0].now("token"), party.stored("revision")
    draw_then_pass = [{"do": verb, "token": token} for verb in ("draw", "draw", "pass")]
    assert await asyncio.gather(*(answers_to(tab, *draw_then_pass) for tab in tabs)) == [[], []]
    assert party.stored("revision") == revision + 1


async def test_a_late_command_changes_nothing_and_gets_the_table(site):
    party = await party_of(site)
    old_token = party.sockets[0].now("token")
    await party.move(2)
    socket = next(socket for socket in party.sockets if socket.next_command())
    revision, frames = party.stored("revision"), len(socket.frames)
    a_minute_ago = time.time() - 60
    late = [
        socket.next_command() | {"token": old_token},
        socket.next_command() | {"sent": a_minute_ago},
        {"do": "leave", "sent": a_minute_ago},
    ]
    assert await answers_to(socket, *late) == []
    assert party.stored("revision") == revision
    assert Screen("".join(socket.frames[frames:])).now("revision") == revision


async def test_two_tabs_stay_in_step_whichever_plays(site):
    party = await party_of(site)
    tabs = [[socket, await person.socket(party.path)] for person, socket in zip(*party[2:], strict=True)]
    for number in range(12):
        if ready := [pair[number % 2] for pair in tabs if pair[0].next_command()]:
            await ready[0].move()
        await party.in_step(*(second for _first, second in tabs))
        assert all(table_shown(first) == table_shown(second) for first, second in tabs)
    assert not any(tab.refusals for pair in tabs for tab in pair)
