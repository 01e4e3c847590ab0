"""The one place that decides who may see or do what.

Knowing a lobby's address, which cannot be guessed, is what it means to be invited to it.
Nobody, staff included, may see another seat's hand, the stock or the seed until the game is over.
"""

from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Block, User

from .errors import Forbidden
from .lobbies.state import LobbyState, people_at
from .models import ChatMessage, Lobby
from .play.table import Table

MODERATE = "games.moderate"


class Viewer(NamedTuple):
    """As much of a user as a socket needs to remember."""

    user_id: int | None = None
    guest: bool = False
    moderator: bool = False

    @classmethod
    def of(cls, user: User | AnonymousUser) -> "Viewer":
        return cls(user.pk, user.is_guest, is_moderator(user)) if user.is_authenticated else cls()


def is_moderator(user: User | AnonymousUser) -> bool:
    return user.is_authenticated and user.is_staff and not user.is_banned and user.has_perm(MODERATE)


# Seeing


def may_watch(viewer: Viewer, table: Table) -> bool:
    """The table and its log, and once it is over its review and record."""
    return table.public or table.shared or viewer.moderator or table.seat_of(viewer.user_id) is not None


def require_secrets_revealed(table: Table) -> None:
    if not table.is_over:
        raise Forbidden("still_running", _("Hands and the seed stay hidden until the game is over."))


def may_read_chat(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> bool:
    if table:
        return table.seat_of(viewer.user_id) is not None
    return lobby_state.member(viewer.user_id) is not None


# Playing


def require_seat(user_id: int | None, table: Table) -> int:
    seat = table.seat_of(user_id)
    if seat is None:
        raise Forbidden("not_seated", _("You do not have a seat at this table."))
    return seat


def may_pause_or_end(table: Table) -> bool:
    """Strangers could hold each other hostage with these."""
    return not table.public or table.against_bots_alone


def require_host(user: User, lobby: Lobby) -> None:
    if lobby.host_id != user.pk:
        raise Forbidden("not_host", _("Only the host can do that."))


def require_welcome(user: User, lobby: Lobby) -> None:
    blocked = Block.objects.filter(blocker=lobby.host_id, blocked=user).exists()
    # One sentence for both, so that nobody learns who blocked them.
    if blocked or lobby.removed.filter(pk=user.pk).exists():
        raise Forbidden("unwelcome", _("You cannot join this table."))


def unwelcoming(user: User) -> Q:
    """The lobbies for which ``require_welcome`` would refuse."""
    return Q(removed=user) | Q(host__blocks__blocked=user)


# Talking


def require_present(user: User, lobby: Lobby) -> None:
    if not people_at(lobby).filter(user=user).exists():
        raise Forbidden("not_present", _("Only the players at this table can do that."))


def may_type(guest: bool, lobby: Lobby) -> bool:
    return not (lobby.phrases_only or (guest and lobby.public))


def require_voice(user: User, lobby: Lobby, typed: bool) -> None:
    require_present(user, lobby)
    if user.is_muted:
        raise Forbidden("muted", _("A moderator has muted you, so you cannot chat for now."))
    if typed and not may_type(user.is_guest, lobby):
        raise Forbidden("phrases_only", _("You can only use the one-tap phrases at this table."))


def require_may_report(user: User, accused: User, message: ChatMessage | None, lobby: Lobby | None) -> None:
    if user.pk == accused.pk:
        raise Forbidden("self", _("You cannot report yourself."))
    if message:
        require_present(user, message.lobby)
    elif lobby and not lobby.public:
        require_present(user, lobby)


# Moderating


def require_moderator(user: User, over: User | None = None) -> None:
    if not is_moderator(user):
        raise Forbidden("not_moderator", _("Only a moderator can do that."))
    if over and (over.is_staff or over.is_superuser) and (not user.is_superuser or over.pk == user.pk):
        raise Forbidden(
            "staff", _("Only the site’s owner can act on a member of staff, and never on themselves.")
        )
