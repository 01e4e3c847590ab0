"""What an event's organiser can do. Asking twice for any of these does no more than asking once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import access, news
from games.access.tournaments import require_organiser
from games.errors import Conflict, TooFast, lazy_format
from games.lobbies import notices
from games.models import Entry, Tournament

from . import conductor, entrants, heats
from .editing import editing_tournament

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
    return user.tournaments.create(**fields)


@contextmanager
def organising(tournament_id: int, user: User) -> Iterator[Tournament]:
    with editing_tournament(tournament_id) as tournament:
        require_organiser(user, tournament)
        if tournament.status in Tournament.UNDER_WAY:
            conductor.make_up_for_any_gap(tournament, time.time())
        yield tournament


def change(tournament_id: int, user: User, **fields: Any) -> None:
    with organising(tournament_id, user) as tournament:
        if tournament.status != Tournament.Status.WAITING:
            raise Conflict("started", _("The event has already started."))
        for name, value in fields.items():
            setattr(tournament, name, value)


def start(tournament_id: int, user: User) -> None:
    with organising(tournament_id, user) as tournament:
        if tournament.status == Tournament.Status.WAITING:
            if not (present := heats.present_at(tournament)):
                raise Conflict("nobody", _("Nobody is here yet."))
            heats.deal_next(tournament, present, time.time())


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
            heats.finish(tournament)


def rename(tournament_id: int, user: User, entry_id: int, name: str) -> None:
    """Only in this event."""
    access.require_may_name(user)
    with organising(tournament_id, user) as tournament:
        entry = entry_in(tournament, entry_id)
        entrants.set_name(entry, entrants.free_name(tournament, name, besides=entry))


def set_removed(tournament_id: int, user: User, entry_id: int, removed: bool) -> None:
    """Someone removed leaves the standings and their table. Undoing it brings back their points."""
    with organising(tournament_id, user) as tournament:
        entry, path = entry_in(tournament, entry_id), tournament.get_absolute_url()
        if entry.removed == removed or not entry.user_id:
            return
        if removed:
            entrants.leave_table(entry, for_good=True)
            notices.tell(entry.user_id, Notice.Kind.LEFT_OUT, path, subject=str(tournament))
        else:
            entrants.require_room(tournament)
            notices.withdraw(entry.user_id, path)
        tournament.entries.filter(pk=entry.pk).update(removed=removed, link_token=None)


def entry_in(tournament: Tournament, entry_id: int) -> Entry:
    if not (
        entry := tournament.entries.select_related("user").exclude(user=None).filter(pk=entry_id).first()
    ):
        raise Conflict("no_entry", _("That person is no longer in the event."))
    return entry
