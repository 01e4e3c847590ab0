"""Entering an event, withdrawing and returning. Asking twice does no more than asking once."""

from collections.abc import Collection
from functools import partial
from itertools import count

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.names import numbered
from accounts.text import look_alike
from games import news
from games.access.tournaments import require_not_removed
from games.errors import Conflict, lazy_format
from games.lobbies import names
from games.locking import update_unlocked
from games.models import Entry, Seat, Tournament
from games.play import commit, turns
from games.play.commands import Command
from games.play.handlers import apply_command
from games.play.table import Table

from .editing import editing_tournament

MOST_ENTRANTS = 200


def enter(tournament_id: int, user: User) -> None:
    """Also the way back for someone who withdrew."""
    with editing_tournament(tournament_id) as tournament:
        entry = tournament.entries.filter(user=user).first()
        if entry:
            require_not_removed(entry)
            tournament.entries.filter(pk=entry.pk).update(withdrawn=False, seen_at=timezone.now())
            for game_id in entry.seats.filter(place=None, user=user).values_list("game", flat=True):
                commit.change(game_id, partial(apply_command, user.pk, Command("come_back")))
            return
        require_open(tournament)
        tournament.entries.create(user=user, name=free_name(tournament, user.display_name))
        news.publish(news.UserChanged(user.pk))


def require_open(tournament: Tournament) -> None:
    if tournament.is_over:
        raise Conflict("over", _("This event is over."))
    require_room(tournament)


def require_room(tournament: Tournament) -> None:
    if tournament.entries.filter(removed=False).count() >= MOST_ENTRANTS:
        raise Conflict("full", lazy_format(_("An event has at most %(limit)d players."), limit=MOST_ENTRANTS))


def withdraw(tournament_id: int, user: User) -> None:
    """They keep their points. A bot finishes any game of theirs, unless they come back in time."""
    with editing_tournament(tournament_id) as tournament:
        if entry := tournament.entries.filter(user=user).first():
            tournament.entries.filter(pk=entry.pk).update(withdrawn=True)
            leave_table(entry)


def mark_seen(at_events: Collection[tuple[int, int]]) -> None:
    """``at_events`` holds (event, user) for those who have its page or one of its tables open."""
    by_event: dict[int, list[int]] = {}
    for tournament_id, user_id in at_events:
        by_event.setdefault(tournament_id, []).append(user_id)
    for tournament_id, user_ids in by_event.items():
        update_unlocked(
            Entry.objects.filter(tournament=tournament_id, user__in=user_ids), seen_at=timezone.now()
        )


# The steps below are for an event that is locked.


def free_name(tournament: Tournament, name: str, besides: Entry | None = None) -> str:
    """The name, with a number if it looks like another player's."""
    others = tournament.entries.exclude(name="").exclude(pk=besides.pk if besides else 0)
    taken, numbers, free = list(others.values_list("name", flat=True)), count(2), name
    while any(look_alike(free, other) for other in taken):
        free = numbered(name, next(numbers))
    return free


def set_name(entry: Entry, name: str) -> None:
    """At their tables too."""
    Entry.objects.filter(pk=entry.pk).update(name=name)
    entry.seats.update(alias=name)
    for game_id in entry.seats.order_by("game").values_list("game", flat=True):
        commit.change(game_id, lambda table, _now: names.with_current_names(table))


def shared_heats(one: Entry, other: Entry) -> QuerySet[Seat]:
    """The first one's seats in the heats in which the other sat too."""
    return one.seats.filter(game__lobby__heat__in=other.seats.values("game__lobby__heat"))


def absorb(kept: Entry, spare: Entry) -> None:
    """Make one entry of a person's two. Where both sat in a heat, only the kept one's game counts."""
    twice = list(shared_heats(spare, kept).values_list("pk", flat=True))
    spare.seats.exclude(pk__in=twice).update(entry=kept)
    spare.seats.update(alias="")
    Entry.objects.filter(pk=spare.pk).delete()
    set_name(kept, kept.name)


def leave_table(entry: Entry, for_good: bool = False) -> None:
    for game_id, seat in entry.seats.filter(place=None).values_list("game", "index"):
        commit.change(game_id, partial(_leave, seat, for_good))


def _leave(seat: int, for_good: bool, table: Table, _now: float) -> Table:
    table = turns.stand_in(table, seat)
    return table.with_player(seat, user_id=None, name="") if for_good and not table.is_over else table


# These are for work on a person, which has locked all their events.


def merge_entries(guest: User, account: User) -> None:
    """Where both have entered, the two entries become the account's. A removal of either holds."""
    for entry in guest.entries.order_by("tournament"):
        with editing_tournament(entry.tournament_id) as tournament:
            if not (own := tournament.entries.filter(user=account).first()):
                tournament.entries.filter(pk=entry.pk).update(user=account, link_token=None)
                continue
            absorb(own, entry)
            if entry.removed:
                tournament.entries.filter(pk=own.pk).update(removed=True)
                leave_table(own, for_good=True)


def reset_entry_names(user: User) -> None:
    """After a moderator has reset this user's name."""
    for entry in user.entries.order_by("tournament"):
        with editing_tournament(entry.tournament_id) as tournament:
            set_name(entry, free_name(tournament, user.display_name, besides=entry))


def forget_entrant(user: User) -> None:
    """For someone who is being deleted. Their results stay with no name, and their events go on with none."""
    theirs = Tournament.objects.filter(Q(organiser=user) | Q(pk__in=user.entries.values("tournament")))
    for tournament_id in theirs.order_by("pk").values_list("pk", flat=True):
        with editing_tournament(tournament_id) as tournament:
            if tournament.organiser_id == user.pk:
                tournament.name, tournament.organiser, tournament.weekly = "", None, False
            tournament.entries.filter(user=user, seats=None).delete()
            for entry in tournament.entries.filter(user=user):
                set_name(entry, "")
