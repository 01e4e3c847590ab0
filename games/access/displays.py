"""Who may put something on a TV, what it then shows, and who answers those who scan its QR code."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, Q
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import places
from games.errors import Forbidden
from games.models import Display, Game, JoinRequest, Lobby, PlayerGroup, Removal, Seat, Tournament
from games.models.lobby import LobbyQuerySet
from games.models.place import Place

from . import require_login, require_present
from .groups import require_member
from .tournaments import require_organiser


def may_display(lobby: Lobby, kind: str = Game.Kind.REGULAR) -> bool:
    """For someone with a place there. A public game needs no code, since anyone can watch it."""
    return not lobby.public and kind == Game.Kind.REGULAR


def require_may_manage(user: User | AnonymousUser, shown: Place) -> None:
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
    run = Lobby.objects.in_run(display.lobby_id)
    is_removed = Exists(Removal.objects.filter(user=display.added_by_id, lobby__in=run))
    return run.filter((Q(status=Lobby.Status.OPEN) & ~is_removed) | Q(pk__in=seated))


def who_may_admit(request: JoinRequest, lobby: Lobby | None) -> set[int]:
    """Given the lobby on show, whose host leads along with a group's organisers."""
    display, host_id = request.display, lobby.host_id if lobby else None
    people = places.people_in(display.group or lobby or display.place)
    people = [one._replace(leads=one.leads or one.user.pk == host_id) for one in people]
    return {one.user.pk for one in places.who_answers(people, request.created_at)} or {display.added_by_id}


def require_may_admit(user: User, request: JoinRequest, lobby: Lobby | None) -> None:
    """Someone who was asked while the host was away can still answer."""
    display = request.display
    was_asked = user.notices.filter(path=request.answer_path).exists()
    is_still_there = places.belongs(user, display.group or lobby or display.place)
    if not ((was_asked and is_still_there) or user.pk in who_may_admit(request, lobby)):
        raise Forbidden("not_host", _("Only the host or an organiser can do that."))
