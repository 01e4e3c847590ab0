"""Who may put something on a TV, what it then shows, and who answers those who scan its QR code."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.errors import Forbidden
from games.models import Display, Game, Lobby, PlayerGroup, Seat, Tournament
from games.models.game import people_at
from games.models.lobby import LobbyQuerySet

from . import require_login, require_present
from .groups import require_member
from .tournaments import require_organiser


def may_display(lobby: Lobby, kind: str = Game.Kind.REGULAR) -> bool:
    """For someone with a place there. A public game needs no code, since anyone can watch it."""
    return not lobby.public and kind == Game.Kind.REGULAR


def require_may_manage(user: User | AnonymousUser, shown: Lobby | PlayerGroup | Tournament) -> None:
    """Any player or member may add a display, and withdraw any. An event's are its organiser's."""
    if isinstance(shown, Tournament):
        require_organiser(user, shown)
        return
    if isinstance(shown, PlayerGroup):
        require_member(user, shown)
        return
    require_present(require_login(user), shown)
    if not may_display(shown, shown.game.kind if hasattr(shown, "game") else Game.Kind.REGULAR):
        raise Forbidden("public", _("Only a private table with friends can be put on a TV."))


def require_display(display: Display | None) -> Display:
    if not display:
        raise Forbidden("no_display", _("That TV is no longer connected."))
    return display


def lobbies_open_to(display: Display) -> LobbyQuerySet:
    """A display sees no table that the person who added it could not."""
    if display.group_id:
        return Lobby.objects.filter(group=display.group_id, adopted=False, tournament=None)
    if not display.lobby_id:  # an event's shows its standings
        return Lobby.objects.none()
    seated = Seat.objects.filter(user=display.added_by_id).values("game")
    waiting = Q(status=Lobby.Status.OPEN) & ~Q(removed=display.added_by_id)
    return Lobby.objects.in_run(display.lobby_id).filter(waiting | Q(pk__in=seated))


def who_may_admit(display: Display, lobby: Lobby | None) -> set[int]:
    """Who may admit someone, given the lobby on show: a group's organisers, and the table's host.

    Outside a group, any player may once the host has gone.
    """
    here: set[int] = set()
    if lobby:
        present = Q(away=False) if lobby.status == Lobby.Status.OPEN else Q(away_since=0, stand_in=False)
        here = set(people_at(lobby).filter(present).exclude(user=None).values_list("user", flat=True))
    hosts = {user_id for user_id in here if lobby and user_id == lobby.host_id}
    if not display.group:
        return hosts or here or {display.added_by_id}
    return set(
        display.group.members.filter(Q(is_organiser=True) | Q(user__in=hosts)).values_list("user", flat=True)
    )


def require_may_admit(user: User, display: Display, lobby: Lobby | None) -> None:
    is_host = lobby and not display.group_id and lobby.host_id == user.pk
    if not (is_host or user.pk in who_may_admit(display, lobby)):
        raise Forbidden("not_host", _("Only the host or an organiser can do that."))
