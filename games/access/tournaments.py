"""Who may do what in an event. Its address lets someone enter, and shows a private one's name alone."""

from typing import TYPE_CHECKING

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.presence import awaited_since
from games.errors import Forbidden
from games.models import Entry, Tournament

from . import require_not_removed

if TYPE_CHECKING:
    from games.tournaments.state import TournamentState

FULL_TABLE = 4


def entrants_of(tournament: Tournament) -> frozenset[int]:
    """The users who may watch its tables, its organiser included."""
    entered = tournament.entries.filter(removed=False).values_list("user", flat=True)
    return frozenset(filter(None, [tournament.organiser_id, *entered]))


def may_follow(user_id: int | None, tournament: Tournament, entry: Entry | None) -> bool:
    """Its page, tables and standings. ``entry`` is that user's, if they have one."""
    return tournament.public or is_organiser(user_id, tournament) or bool(entry and not entry.removed)


def require_may_follow(user: User | AnonymousUser, tournament: Tournament) -> None:
    entry = tournament.entries.filter(user=user).first() if user.is_authenticated else None
    if not may_follow(user.pk, tournament, entry):
        require_not_removed(user, tournament)
        raise private_event()


def private_event() -> Forbidden:
    return Forbidden("private", _("Only its players and its organiser can see this event."))


def is_organiser(user_id: int | None, tournament: Tournament) -> bool:
    return user_id is not None and tournament.organiser_id == user_id


def require_organiser(user: User | AnonymousUser, tournament: Tournament) -> None:
    require_organiser_id(user.pk, tournament)


def require_organiser_id(user_id: int | None, tournament: Tournament) -> None:
    if not is_organiser(user_id, tournament):
        raise Forbidden("not_organiser", _("Only the event’s organiser can do that."))


def may_organise(user: User | AnonymousUser) -> bool:
    """A guest could lose the device, and with it the event."""
    return user.is_authenticated and not user.is_guest


def may_start(state: "TournamentState", user_id: int | None) -> bool:
    """The organiser may. Without a start time, so may a player once the organiser is away too long.

    A few early birds must not start everyone's evening, so that player has to have waited as long, and
    half of the entrants, or a full table, have to be here.
    """
    tournament, entry = state.tournament, state.entries.get(user_id or 0)
    if is_organiser(user_id, tournament):
        return True
    if tournament.starts_at or not (entry and entry.is_playing and entry.joined_at <= awaited_since()):
        return False
    if tournament.organiser and tournament.organiser.last_seen > awaited_since():
        return False
    playing = [one for one in state.entries.values() if one.is_playing]
    return sum(one.is_present for one in playing) >= min(max(2, len(playing) / 2), FULL_TABLE)


def require_may_start(state: "TournamentState", user: User) -> None:
    if not may_start(state, user.pk):
        require_organiser(user, state.tournament)
