"""The same few people, and ways to put them at a table, for tests inside pytest's own process."""

import html
import re
import time
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from functools import cache, partial
from itertools import count
from random import Random

import pytest
from django.conf import settings
from django.contrib.auth.models import Group
from django.test.client import Client, ClientHandler
from django.utils import timezone

from accounts.models import User
from games.bots import LEVELS
from games.engine import HouseRules, seat_view
from games.engine.proof import digest, draw_seats
from games.engine.state import Position, arrange
from games.errors import RequestError
from games.live.duties import DUTIES, claim_each
from games.lobbies import hosting, membership, presence, start
from games.models import Lobby
from games.play import clocks, commit, handlers, storage
from games.play.commands import Command
from tests.support.visitor import PASSWORD

HTMX = {"HX-Request": "true", "X-Page-Version": settings.PAGE_VERSION}


def _person(name, **fields):
    @pytest.fixture(name=name.lower().replace("é", "e"))
    def person(db):
        return User.objects.create_user(name, password=None if fields.get("is_guest") else PASSWORD, **fields)

    return person


_ana, _ben, _cleo, _stranger = map(_person, ["Ana", "Ben", "Cléo", "Stranger"])
_guest = _person("Guest", is_guest=True)
_owner = _person("Owner", is_staff=True, is_superuser=True)


@pytest.fixture
def moderator(db):
    user = User.objects.create_user("Maude", password=PASSWORD, is_staff=True)
    user.groups.add(Group.objects.get(name="Moderators"))
    return user


@pytest.fixture
def wait(monkeypatch):
    """Stops the clock of tables and rate limits. ``wait(seconds)`` moves it on."""
    now = [float(int(time.time()))]
    monkeypatch.setattr(time, "time", lambda: now[0])

    def move_on(seconds):
        now[0] += seconds

    return move_on


@contextmanager
def refused(code):
    with pytest.raises(RequestError, match=f"^{code}$") as caught:
        yield caught


def text_of(response):
    """A page as its reader sees it."""
    return " ".join(
        html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?bdi[^>]*>", "", response.text))).split()
    )


_shared_handler = cache(ClientHandler)  # each new one would index every static file


def browser(user=None, enforce_csrf_checks=False, **options):
    client = Client(**options)
    client.handler = _shared_handler(enforce_csrf_checks)
    if user:
        client.force_login(user)
    return client


def open_lobby(*people, bots=(), public=True, timer=30, size=None, **rules):
    host, *others = people
    lobby = membership.create(
        host,
        tuple(bots),
        public=public,
        size=size or max(3, len(people) + len(bots)),
        turn_seconds=timer,
        rules=asdict(HouseRules(**rules)),
    )
    for person in others:
        membership.join(lobby.pk, person)
    lobby.refresh_from_db()
    return lobby


def start_game(*people, bots=(), **options):
    """The people sit in the order given, then the bots, and the deal is always the same."""
    seats = max(3, len(people) + len(bots))
    lobby = open_lobby(*people, **{"size": seats, **options})
    for level in bots:
        hosting.add_bot(lobby.pk, people[0], level)
    secrets = (digest(str(n)) for n in count())
    in_order = next(s for s in secrets if draw_seats(s, [""] * seats)[1] == list(range(seats)))
    Lobby.objects.filter(pk=lobby.pk).update(secret=in_order)
    game = start.start(lobby.pk, people[0], fill_to=3)
    game.refresh_from_db()
    return game


def finished_game(*people, **options):
    game = start_game(*people, **{"first_round": 1, "match_rank": True, **options})
    play_out(game)
    return game


def go_away(game, *people, seconds=31):
    """They closed the table this long ago."""
    game.seats.filter(user__in=people).update(
        seen_at=timezone.now() - timedelta(seconds=seconds), away_since=0
    )
    claim_each(presence.games_with_absences, presence.note_absences)


def leave_the_site(*people, seconds=31):
    """They closed its last page this long ago."""
    User.objects.filter(pk__in=[one.pk for one in people]).update(
        last_seen=timezone.now() - timedelta(seconds=seconds)
    )


def table_of(game):
    return storage.load(game.pk)


def user_at(game, seat):
    return User.objects.get(pk=table_of(game).players[seat].user_id)


def arrange_table(
    game, hands, top="5C", stock="3D 3D 3H 3H 3S 3S 9D 9D TD TD QD QD", rounds=None, turn=0, waited=0
):
    """Replace the deal. The log no longer explains such a game, so only use it to test what happens next."""

    def replace_state(table, now):
        position = Position(
            tuple(tuple(hand.split()) for hand in hands),
            rounds or (8,) * len(hands),
            (top,),
            tuple(stock.split()),
            turn,
        )
        return table._replace(state=arrange(position, "seed", table.state.rules)).with_new_turn(now - waited)

    return commit.change(game.pk, replace_state)


def submit(game_id, user_id, command):
    return commit.change(game_id, partial(handlers.apply_command, user_id, command))


def send(game, seat, do, cards="", **fields):
    table = table_of(game)
    command = Command(do, **{"token": table.token, "cards": tuple(cards.split()), **fields})
    return submit(game.pk, table.players[seat].user_id, command)


def after(game, seconds=0):
    """Do the one thing that would be due this many seconds from now."""
    return commit.change(game.pk, lambda table, _now: clocks.do_what_is_due(table, time.time() + seconds))


def play_out(game, moves=20_000, level="normal"):
    """People play as a bot of that level would, through their own commands."""
    table = table_of(game)
    while not table.is_over and table.move_count < moves:
        seat = table.state.turn
        if table.players[seat].is_played_by_the_site:
            table = commit.change(game.pk, lambda t, _now: clocks.do_what_is_due(t, clocks.due_at(t)))
        else:
            action = LEVELS[level].choose(seat_view(table.state, seat), Random(table.move_count))
            command = Command(action.do, table.token, action.cards, action.suit, action.announce)
            if program_id := table.players[seat].program_id:
                table = commit.change(game.pk, partial(handlers.apply_program_command, program_id, command))
            else:
                table = submit(game.pk, table.players[seat].user_id, command)
        table = table or table_of(game)  # a running server's ticker moved first
    game.refresh_from_db()
    return table


def run_duties(just_after_an_outage=False):
    """What a server's ticker would do now, besides the games' own clocks."""
    for duty in DUTIES:
        if duty.rest < 60 and not (just_after_an_outage and duty.needs_presence):
            duty.run()
