"""A table as a program is told of it."""

import time
from typing import Any

from django.urls import reverse

from games.engine import Event, legal_actions, seat_view
from games.engine.record import move_as_json
from games.lobbies.state import LobbyState
from games.models.game import names_of
from games.play import clocks
from games.play.table import Table


def table_for(program_id: int, slug: str, state: LobbyState | Table, since: int = -1) -> dict[str, Any]:
    """The fields of ``schemas.Table``, with the events after revision ``since``."""
    told: dict[str, Any] = {
        "type": "table",
        "id": slug,
        "url": reverse("table", args=[slug]),
        "status": "gone",
    }
    told |= {"players": [], "legal": [], "events": []}
    told |= dict.fromkeys(("code", "position", "seconds_left", "view", "places"))
    if isinstance(state, Table):
        seat = state.seat_of_program(program_id)
        return told if seat is None else told | _game(state, seat, since)
    if any(member.program_id == program_id for member in state.members):
        named = zip(names_of(state.members), state.members, strict=True)
        players = [{"name": name, "bot": member.bot} for name, member in named]
        told |= {"status": "open", "code": state.lobby.code, "players": players}
    return told


def _game(table: Table, seat: int, since: int) -> dict[str, Any]:
    view, now = seat_view(table.state, seat), time.time()
    # A page offers a catch only once its moment has come.
    view = view._replace(catchable=tuple(s for s in view.catchable if clocks.catchable_at(table, s) <= now))
    derived = {"recent": list(map(move_as_json, view.recent)), "wild": view.wild, "next_seat": view.next_seat}
    return {
        "status": "over" if table.is_over else "playing" if table.is_playing else "paused",
        "players": [{"name": player.name, "bot": player.bot} for player in table.players],
        "position": table.token,
        "seconds_left": table.deadline and round(max(0, table.deadline - now), 1),
        "view": view._asdict() | derived,
        "legal": list(map(move_as_json, legal_actions(view)))
        if table.is_playing and view.turn == seat
        else [],
        "events": [one._asdict() for at, one in table.feed if at > since and isinstance(one, Event)],
        "places": table.places if table.is_over else None,
    }
