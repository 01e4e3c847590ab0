"""What the organisers of a group can do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import news
from games.access.groups import require_organiser
from games.errors import Conflict
from games.models import PlayerGroup
from games.people import notices

from . import membership, scoreboard
from .editing import editing_group


@contextmanager
def organising(group_id: int, user: User) -> Iterator[PlayerGroup]:
    with editing_group(group_id) as group:
        require_organiser(user, group)
        yield group


def change(group_id: int, user: User, **fields: Any) -> None:
    """``fields`` are those of ``PlayerGroup``: its name, call link and usual rules."""
    with organising(group_id, user) as group:
        if fields.get("name", group.name) != group.name:
            group.name_author = user
            for user_id in group.members.values_list("user", flat=True):
                news.publish(news.UserChanged(user_id))
        for name, value in fields.items():
            setattr(group, name, value)


def set_organiser(group_id: int, user: User, member_id: int, is_organiser: bool) -> None:
    with organising(group_id, user) as group:
        if is_organiser:
            membership.appoint(group, member_id)
        elif group.members.filter(is_organiser=True).exclude(user=member_id).exists():
            group.members.filter(user=member_id).update(is_organiser=False)
            notices.withdraw(user=member_id, path=group.get_absolute_url())
        else:
            raise Conflict("last_organiser", _("Appoint another organiser first."))


def replace_link(group_id: int, user: User, code_seen: str) -> None:
    """``code_seen`` is the code that their page showed, so that a second tap spares the new link."""
    with organising(group_id, user) as group:
        if code_seen == group.code:
            group.replace_link()
            group.removals.update(former_invite="", former_code="")  # undoing one must not bring it back
            notices.delete_requests(group.claims.filter(confirmed_at=None))


def start_new_season(group_id: int, user: User) -> None:
    with organising(group_id, user) as group:
        members = set(group.members.values_list("user", flat=True))
        if not (lines := [one for one in scoreboard.scoreboard_of(group).season if one.user_id in members]):
            raise Conflict("new_season", _("No member has scored in this season yet, so it goes on."))
        season = group.past_seasons.create(winning_points=lines[0].points)
        season.champions.set(line.user_id for line in lines if line.points == season.winning_points)
