"""Looks through what templates were given for objects that hold, or lead to, a game's secrets."""

from dataclasses import is_dataclass

from django.core.paginator import Page
from django.db.models import QuerySet
from django.test.utils import ContextList

from games.engine import Record, State
from games.groups.state import GroupState
from games.lobbies.state import LobbyState
from games.models import (
    ChatMessage,
    Claim,
    Display,
    Entry,
    Game,
    GroupMember,
    Lobby,
    Member,
    Move,
    PlayerGroup,
    Removal,
    Report,
    Seat,
    Tournament,
)
from games.play.table import Table

HOLDERS = (Lobby, Game, Seat, Member, Move, ChatMessage, Report, Removal, LobbyState, Table, State, Record)
HOLDERS += (PlayerGroup, GroupMember, GroupState, Claim, Display, Tournament, Entry)


def secret_holders(response):
    contexts = response.context if isinstance(response.context, ContextList) else [response.context]
    return [found for context in contexts if context for found in _holders_in(context.flatten())]


def _holders_in(value):
    if isinstance(value, HOLDERS):
        yield type(value).__name__
    elif isinstance(value, dict):
        yield from _holders_in(list(value.values()))
    elif is_dataclass(value) and hasattr(value, "__dict__"):
        yield from _holders_in(vars(value))
    elif isinstance(value, list | tuple | set | QuerySet | Page):
        for item in value:
            yield from _holders_in(item)
