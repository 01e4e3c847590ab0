"""What an event's organiser can do. Asking twice for any of these does no more than asking once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access, news
from games.access.tournaments import require_may_follow, require_may_start, require_organiser
from games.errors import Conflict, TooFast, lazy_format
from games.models import Tournament

from . import entrants, heats, schedule
from .editing import editing_tournament, publish_change
from .state import load_tournament

UNFINISHED_AN_ORGANISER = 10
SAME_EVENT_WITHIN = timedelta(minutes=10)
SECONDS_ADDED = 120


def create(user: User, **fields: Any) -> Tournament:
    """``fields`` are those of ``Tournament``. Going Back and sending them again finds the same event."""
    unfinished = user.tournaments.filter(ended_at=None)
    for made in unfinished.filter(heat=0, created_at__gt=timezone.now() - SAME_EVENT_WITHIN):
        if all(getattr(made, name) == value for name, value in fields.items()):
            return made
    if settings.RATE_LIMITED and unfinished.count() >= UNFINISHED_AN_ORGANISER:
        message = _("You already organise %(limit)d events. Start or end one first.")
        raise TooFast("too_many_events", lazy_format(message, limit=UNFINISHED_AN_ORGANISER))
    news.publish(news.UserChanged(user.pk))
    tournament = user.tournaments.create(**fields)
    publish_change(tournament)
    return tournament


@contextmanager
def organising(tournament_id: int, user: User) -> Iterator[Tournament]:
    with editing_tournament(tournament_id) as tournament:
        require_organiser(user, tournament)
        tournament.give_back_missed_time(time.time())
        yield tournament


def change(tournament_id: int, user: User, **fields: Any) -> None:
    with organising(tournament_id, user) as tournament:
        schedule.change(tournament, user, fields)


def start(tournament_id: int, user: User) -> None:
    with editing_tournament(tournament_id) as tournament:
        if tournament.status != Tournament.Status.WAITING:
            require_may_follow(user, tournament)
            return
        state = load_tournament(tournament)
        require_may_start(state, user)
        if not any(entry.is_playing for entry in state.entries.values()):
            raise Conflict("nobody", _("Nobody is here yet."))
        heats.deal_next(tournament, time.time())


def add_time(tournament_id: int, user: User, deadline_seen: int) -> None:
    """To the heat or the break. ``deadline_seen`` is the one that their page showed, in whole seconds."""
    with organising(tournament_id, user) as tournament:
        if tournament.status in Tournament.UNDER_WAY and int(tournament.deadline) == deadline_seen:
            tournament.deadline += SECONDS_ADDED


def set_paused(tournament_id: int, user: User, paused: bool) -> None:
    with organising(tournament_id, user) as tournament:
        if tournament.status in Tournament.UNDER_WAY:
            heats.set_paused(tournament, paused, time.time())


def end(tournament_id: int, user: User) -> None:
    with organising(tournament_id, user) as tournament:
        if not tournament.is_over:
            heats.finish(tournament, by=user)


def rename(tournament_id: int, user: User, person: User | None, name: str) -> None:
    """Only in this event."""
    access.require_may_name(user)
    with organising(tournament_id, user) as tournament:
        if not (person and (entry := tournament.entries.filter(user=person).first())):
            raise Conflict("no_entry", _("That person is no longer in the event."))
        entrants.set_name(entry, entrants.free_name(tournament, name, besides=entry))
