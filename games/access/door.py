"""The check that everyone passes to get into a lobby, a group or an event, and who may put them out."""

from collections.abc import Iterable

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext_lazy as _

from accounts.models import Block, User
from games.errors import Forbidden, Removed
from games.models import Lobby, PlayerGroup, Program
from games.models.place import Place
from games.places import about, belongs, removals_from

from . import require_host, require_in_group_of, require_not_removed
from .groups import require_organiser as require_group_organiser
from .tournaments import require_organiser as require_event_organiser


def require_welcome(user: User, place: Place) -> None:
    """It is called by the steps that add a member, a seat or an entry, so no way in can skip it."""
    if isinstance(place, Lobby):
        require_in_group_of(user.pk, place)
    require_not_removed(user, place)
    moved = user.claims.undoable().filter(**about(place)).select_related("newcomer")
    if any(one.newcomer and belongs(one.newcomer, place) for one in moved):
        raise Forbidden(
            "moved", _("Your place here has moved to another device. Tap your name to get it back.")
        )
    require_not_shunned(user, place)


def require_not_shunned(user: User, place: Place) -> None:
    """All that is asked of a program's owner, when the host adds it."""
    if user.is_banned or Block.objects.filter(blocker__in=_whose_blocks_count(place), blocked=user).exists():
        raise Forbidden("unwelcome", _("You cannot join."))  # it does not say who blocked them


def require_welcome_device(others: Iterable[User], place: Place) -> None:
    """Logging in does not get a removed guest back in. ``others`` are those whom the device has set aside."""
    if (guests := [one for one in others if one.is_guest]) and removals_from(place).filter(user__in=guests):
        raise Forbidden("removed", _("Someone who uses this device was removed, so it cannot join."))


def require_program_invited(program: Program, lobby: Lobby) -> None:
    """A private table's code is an invitation. Strangers can read a public one's, and a group has members."""
    if lobby.public or lobby.group_id:
        raise Forbidden("not_invited", _("Only the host can add a bot to a public table or a group’s."))
    if program.removed_from.filter(pk=lobby.pk).exists():
        raise Removed
    require_welcome(program.owner, lobby)


def is_welcome(user: User, place: Place) -> bool:
    try:
        require_welcome(user, place)
    except Forbidden:
        return False
    return True


def require_leader(user: User | AnonymousUser, place: Place) -> None:
    if isinstance(place, Lobby):
        require_host(user, place)
    elif isinstance(place, PlayerGroup):
        require_group_organiser(user, place)
    else:
        require_event_organiser(user, place)


def _whose_blocks_count(place: Place) -> list[int | None]:
    """Its leaders'. At a public table, which nobody invited anyone to, every player's."""
    if isinstance(place, PlayerGroup):
        return list(place.members.filter(is_organiser=True).values_list("user", flat=True))
    if isinstance(place, Lobby):
        return [place.host_id, *(place.members.values_list("user", flat=True) if place.public else ())]
    return [place.organiser_id]
