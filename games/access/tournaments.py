"""Who may do what in an event. Its address lets someone enter, and shows a private one's name alone."""

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.errors import Forbidden
from games.models import Entry, Tournament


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
        raise Forbidden("private", _("Only its players and its organiser can see this event."))


def is_organiser(user_id: int | None, tournament: Tournament) -> bool:
    return user_id is not None and tournament.organiser_id == user_id


def require_organiser(user: User | AnonymousUser, tournament: Tournament) -> None:
    if not is_organiser(user.pk, tournament):
        raise Forbidden("not_organiser", _("Only the event’s organiser can do that."))


def may_organise(user: User | AnonymousUser) -> bool:
    """A guest could lose the device, and with it the event."""
    return user.is_authenticated and not user.is_guest


def require_not_removed(entry: Entry) -> None:
    if entry.removed:
        raise Forbidden("unwelcome", _("You cannot join this event."))


def require_may_link(entry: Entry, is_away: bool) -> None:
    """A link to an entry shows its hand, so it is only for a guest who is not there."""
    if not (entry.user and entry.user.is_guest and is_away and not entry.removed):
        raise Forbidden("no_link", _("A link is for a guest who is away. Someone with an account logs in."))


def require_entry_link(entry: Entry | None) -> Entry:
    if not entry:
        raise Forbidden(
            "used",
            _("This link no longer works: it was used or has expired, or its player is back at the table."),
        )
    return entry
