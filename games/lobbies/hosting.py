"""What the host of an open lobby can do."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access
from games.engine.state import MAX_PLAYERS
from games.errors import Conflict, lazy_format
from games.models import Lobby

from . import membership
from .editing import editing


def add_bot(lobby_id: int, user: User, level: str, bots_seen: int | None = None) -> None:
    """``bots_seen`` is how many bots the host's page showed, so that a repeated tap adds no second one."""
    with editing(lobby_id) as lobby:
        access.require_host(user, lobby)
        if bots_seen in (None, lobby.members.filter(user=None).count()):
            membership.seat_bot(lobby, level)


def remove_bot(lobby_id: int, user: User, member_id: int) -> None:
    """``games/people/removals.py`` removes a person."""
    with editing(lobby_id) as lobby:
        access.require_host(user, lobby)
        if bot := lobby.members.filter(pk=member_id, user=None).first():
            bot.delete()
            if bot.program:  # it may know the code
                bot.program.removed_from.add(lobby)


def change_options(lobby_id: int, user: User, size: int, **options: Any) -> None:
    """``options`` are fields of ``Lobby``. If there are fewer seats, only bots lose theirs."""
    with editing(lobby_id) as lobby:
        access.require_host(user, lobby)
        members = list(lobby.members.order_by("position"))
        if size < min(people := sum(not member.bot for member in members), MAX_PLAYERS):
            message = _("%(people)d people are already seated, so the table needs at least that many seats.")
            raise Conflict("too_small", lazy_format(message, people=people))
        changed = {
            name: value for name, value in (options | {"size": size}).items() if getattr(lobby, name) != value
        }
        if not changed:
            return
        for name, value in changed.items():
            setattr(lobby, name, value)
        if "title" in changed:
            lobby.title_author = user
        lobby.last_change, lobby.starts_at = Lobby.Change.OPTIONS, None  # any countdown starts again
        while len(members) > max(size, people):
            members.remove(bot := next(member for member in reversed(members) if member.bot))
            bot.delete()
        for position, member in enumerate(members):
            lobby.members.filter(pk=member.pk).update(position=position)
