"""What a TV shows while people gather. Once a game starts it is shown what any spectator is."""

from typing import NamedTuple

from games.lobbies.state import LobbyState
from games.models.game import names_of

from .looks import BOT_LOOKS, Look, look_of
from .region import Regions, region


class Face(NamedTuple):
    name: str
    look: Look
    points: float = 0
    is_away: bool = False


def gathering_at_table(lobby_state: LobbyState) -> Regions:
    members, earlier = lobby_state.members, lobby_state.earlier_points or {}
    faces = tuple(
        Face(
            name,
            look_of(one.user) if one.user else BOT_LOOKS[name],
            earlier.get(one.user_id or 0, 0),
            one.away,
        )
        for one, name in zip(members, names_of(members), strict=True)
    )
    return {"gathering": region("gathering", faces=faces, at_table=True)}
