"""Entering an event, withdrawing and returning. Asking twice does no more than asking once."""

from functools import partial
from itertools import count

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.names import numbered
from accounts.presence import awaited_since
from accounts.text import look_alike
from games import news
from games.access.door import require_welcome
from games.errors import Conflict, lazy_format
from games.models import Entry, Tournament
from games.people import notices
from games.play import commit
from games.play.commands import Command
from games.play.handlers import apply_command
from games.play.players import with_current_players

from .editing import editing_tournament

MOST_ENTRANTS = 200


def enter(tournament_id: int, user: User) -> None:
    """Also the way back for someone who withdrew, or missed a heat."""
    with editing_tournament(tournament_id) as tournament:
        entry = tournament.entries.filter(user=user).first()
        if not (entry and entry.is_playing):
            require_welcome(user, tournament)
            require_open(tournament)
            _free_a_place(tournament)
        if not entry:
            entry = tournament.entries.create(user=user, name=free_name(tournament, user.display_name))
        tournament.entries.filter(pk=entry.pk).update(withdrawn=False, removed=False)
        _send(entry, Command("come_back"))
        notices.withdraw(user=user, path=tournament.get_absolute_url())
        news.publish(news.UserChanged(user.pk))


def require_open(tournament: Tournament) -> None:
    if tournament.is_cancelled:
        raise Conflict("over", _("This event is cancelled."))
    if tournament.is_over:
        raise Conflict("over", _("This event is over."))
    if not _overstayed(tournament).exists():
        require_room(tournament)


def require_room(tournament: Tournament) -> None:
    if _is_full(tournament):
        raise Conflict("full", lazy_format(_("An event has at most %(limit)d players."), limit=MOST_ENTRANTS))


def withdraw(tournament_id: int, user: User) -> None:
    """They keep any points. A bot finishes any game of theirs, unless they come back in time."""
    with editing_tournament(tournament_id) as tournament:
        if entry := tournament.entries.filter(user=user, removed=False).first():
            tournament.entries.filter(pk=entry.pk).update(withdrawn=True)
            _send(entry, Command("leave"))
            tournament.entries.filter(pk=entry.pk, seats=None).delete()
            news.publish(news.UserChanged(user.pk))


def reset_entry_names(user: User) -> None:
    """After a moderator has reset this user's name."""
    for entry in user.entries.order_by("tournament"):
        with editing_tournament(entry.tournament_id) as tournament:
            set_name(entry, free_name(tournament, user.display_name, besides=entry))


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
        commit.change(game_id, with_current_players)


def _send(entry: Entry, command: Command) -> None:
    """To their running game, if they have one."""
    for game_id, user_id in entry.seats.filter(place=None).exclude(user=None).values_list("game", "user"):
        commit.change(game_id, partial(apply_command, user_id, command))


def _is_full(tournament: Tournament) -> bool:
    return _entered(tournament).count() >= MOST_ENTRANTS


def _entered(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.filter(withdrawn=False, removed=False).exclude(user=None)


def _overstayed(tournament: Tournament) -> QuerySet[Entry]:
    """Guests who entered a public event and went away, and whose places go to others when it is full."""
    gone = _entered(tournament).filter(user__is_guest=True, user__last_seen__lt=awaited_since(), seats=None)
    return gone.order_by("user__last_seen") if tournament.public else gone.none()


def _free_a_place(tournament: Tournament) -> None:
    if _is_full(tournament) and (entry := _overstayed(tournament).first()) and entry.user_id:
        notices.tell(
            entry.user_id, Notice.Kind.SEAT_FREED, tournament.get_absolute_url(), subject=str(tournament)
        )
        entry.delete()
