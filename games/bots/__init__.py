"""Computer players. Each sees only its seat's view."""

from collections.abc import Callable
from random import Random
from typing import Literal, NamedTuple

from games.engine import Action, SeatView

from . import easy, expert, normal

Level = Literal["easy", "normal", "expert"]


class Bot(NamedTuple):
    choose: Callable[[SeatView, Random], Action]  # called on the bot's turn; never returns a catch
    catches: bool


LEVELS = {
    "easy": Bot(easy.choose, catches=False),
    "normal": Bot(normal.choose, catches=True),
    "expert": Bot(expert.choose, catches=True),
}
