"""Who made each move of a game, where that is not simply the player who holds its seat."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext

from games.models import Move
from games.narration.events import shown_name
from games.play.table import LoggedMove, Player

from .history import LoggedStep


class Latecomer(NamedTuple):
    """Someone who took over from a bot."""

    seat: int
    name: str
    after_move: int  # the number, from 1, of the bot's last move


class Authorship:
    def __init__(self, log: Sequence[LoggedMove | LoggedStep], players: Sequence[Player]) -> None:
        self.players, self._log = players, log
        self._numbers: dict[int, list[int]] = defaultdict(list)  # of each seat's moves, from 1
        for number, move in enumerate(log, 1):
            self._numbers[move.action.seat].append(number)
        self.copied_moves = sum(move.by is Move.By.COPIED for move in log)
        last_by_bot = {move.action.seat: n for n, move in enumerate(log, 1) if move.by is Move.By.BOT}
        self.latecomers = [
            Latecomer(seat, players[seat].name, n) for seat, n in last_by_bot.items() if not players[seat].bot
        ]

    def is_own(self, move: LoggedMove | LoggedStep) -> bool:
        return move.by is (Move.By.BOT if self.players[move.action.seat].bot else Move.By.PLAYER)

    def names_at(self, number: int) -> list[str]:
        """By seat. A latecomer is not named for what happened before they sat down."""
        names = [player.name for player in self.players]
        for latecomer in self.latecomers:
            if number <= latecomer.after_move:
                names[latecomer.seat] = gettext("A bot")
        return names

    def authors_at(self, number: int) -> list[str]:
        """By seat, who was playing it after this many moves."""
        names = self.names_at(number)
        for seat, numbers in self._numbers.items():
            made = bisect_right(numbers, number)
            if made and self._log[numbers[made - 1] - 1].by is Move.By.STAND_IN:
                names[seat] = gettext("Bot for %(name)s") % {"name": shown_name(names[seat])}
        return names
