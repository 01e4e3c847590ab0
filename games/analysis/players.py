"""Each player's figures for one game."""

from collections.abc import Iterable
from typing import TypedDict

from games.engine import State
from games.engine.cards import wild_rank
from games.engine.record import Step

_TAKES_CARDS = ("drew", "drew_penalty", "caught", "new_round")


class PlayerStats(TypedDict):
    penalties_given: int  # cards drawn for 2s and jacks; a stacked total goes to whoever added to it last
    penalties_taken: int  # the same cards, for whoever drew them; those of a catch are not counted
    wilds_drawn: int  # among all cards taken from the stock after the deal, new rounds' hands included
    biggest_play: list[str]  # the first of the longest plays
    times_caught: int


def player_stats(start: State, history: Iterable[Step]) -> list[PlayerStats]:
    players = [
        PlayerStats(penalties_given=0, penalties_taken=0, wilds_drawn=0, biggest_play=[], times_caught=0)
        for _ in start.hands
    ]
    before, last_to_play = start, start.turn
    for _, events, after in history:
        for event in events:
            seat = event.seat if event.target is None else event.target
            if event.kind == "played":
                last_to_play = seat
                players[seat]["biggest_play"] = max(players[seat]["biggest_play"], list(event.cards), key=len)
            elif event.kind == "drew_penalty":
                players[seat]["penalties_taken"] += event.number
                players[last_to_play]["penalties_given"] += event.number
            elif event.kind == "caught":
                players[seat]["times_caught"] += 1
            if event.kind in _TAKES_CARDS:
                players[seat]["wilds_drawn"] += _wilds(after, seat)
                if event.kind != "new_round":
                    players[seat]["wilds_drawn"] -= _wilds(before, seat)
        before = after
    return players


def _wilds(state: State, seat: int) -> int:
    wild = wild_rank(state.rounds[seat])
    return sum(card[0] == wild for card in state.hands[seat])
