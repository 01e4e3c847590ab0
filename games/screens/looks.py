"""The avatar and colour of everyone at a table."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from accounts.models import User
from accounts.models.looks import DEFAULT_AVATARS, Colour, default_look
from games.play.table import Player


class Look(NamedTuple):
    avatar: str
    colour: str


BOT_LOOKS = {
    "Castor": Look("castor", Colour.YELLOW),
    "Huard": Look("huard", Colour.SKY),
    "Orignal": Look("orignal", Colour.ORANGE),
    "Harfang": Look("harfang", Colour.VIOLET),
    "Caribou": Look("caribou", Colour.MINT),
    "Béluga": Look("beluga", Colour.BLUE),
}


@lru_cache(maxsize=16)
def looks_of(players: tuple[Player, ...]) -> tuple[Look, ...]:
    """By seat. People get what they chose. The others get their usual look, or the next that is free."""
    usual = [_usual_look(player) for player in players]
    avatars = [
        look.avatar if player.bot else player.avatar for player, look in zip(players, usual, strict=True)
    ]
    colours = [player.colour for player in players]
    # Bots come last, and people by age of account, so that a person keeps their look wherever they sit.
    for seat in sorted(range(len(players)), key=lambda s: (not players[s].user_id, players[s].user_id or 0)):
        avatars[seat] = avatars[seat] or _first_free(DEFAULT_AVATARS, usual[seat].avatar, avatars)
        colours[seat] = colours[seat] or _first_free(Colour.values, usual[seat].colour, colours)
    return tuple(map(Look, avatars, colours))


def _usual_look(player: Player) -> Look:
    if player.bot and player.name in BOT_LOOKS:
        return BOT_LOOKS[player.name]
    return Look(*default_look(player.user_id or 0))


def look_of(user: User) -> Look:
    """Away from a table, where two people may look alike."""
    usual = Look(*default_look(user.pk))
    return Look(user.avatar or usual.avatar, user.colour or usual.colour)


def _first_free(choices: Sequence[str], wanted: str, taken: list[str]) -> str:
    start = choices.index(wanted)
    return next(str(choice) for choice in (*choices[start:], *choices[:start]) if choice not in taken)
