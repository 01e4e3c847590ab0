"""Who may do what in a group. Its link lets someone join as a new member, and no more."""

from datetime import timedelta

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.errors import Forbidden, no_such_group
from games.models import Game, GameNight, GroupMember, Lobby, NotedGame, PlayerGroup

from . import require_not_removed

UNDONE_WITHIN = timedelta(days=7)


def membership_of(user: User | AnonymousUser, group: PlayerGroup) -> GroupMember | None:
    return group.members.filter(user=user).first() if user.is_authenticated else None


def require_member(user: User | AnonymousUser, group: PlayerGroup) -> GroupMember:
    if not (member := membership_of(user, group)):
        require_not_removed(user, group)
        raise no_such_group()
    return member


def require_organiser(user: User | AnonymousUser, group: PlayerGroup) -> GroupMember:
    if not (member := require_member(user, group)).is_organiser:
        raise Forbidden("not_organiser", _("Only an organiser of the group can do that."))
    return member


def may_change_night(member: GroupMember, night: GameNight) -> bool:
    return member.is_organiser or (member.user_id == night.proposed_by_id and not night.weekly)


def require_may_change_night(user: User, night: GameNight) -> None:
    if not may_change_night(require_member(user, night.group), night):
        raise Forbidden("not_organiser", _("Only an organiser of the group can do that."))


def may_undo_noted_game(member: GroupMember, game: NotedGame) -> bool:
    """The organisers, and for a while its players and whoever noted it. Load the game with its places."""
    concerned = [game.noted_by_id, *(place.user_id for place in game.places.all())]
    return member.is_organiser or (
        member.user_id in concerned and game.ended_at > timezone.now() - UNDONE_WITHIN
    )


def require_link(group: PlayerGroup, invite: str) -> None:
    if not constant_time_compare(invite, group.invite):
        raise no_such_group()


def may_adopt(lobby: Lobby, kind: str, people: int) -> bool:
    """Whether a player of this lobby's finished game may make it the first game of a new group."""
    return not lobby.public and not lobby.group_id and kind == Game.Kind.REGULAR and people > 1


def require_may_adopt(lobby: Lobby, kind: str, people: int) -> None:
    if not may_adopt(lobby, kind, people):
        raise Forbidden("not_adoptable", _("A group starts from a private game between two or more people."))


def may_open_from_list(user_id: int, game: Game) -> bool:
    """Whether the group's list links to this game, loaded with its lobby and seats. See ``may_watch``."""
    return not game.lobby.adopted or game.shared or any(seat.user_id == user_id for seat in game.seats.all())
