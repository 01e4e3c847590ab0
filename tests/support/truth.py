"""What a game's record says that a seat should have been shown, to hold against what it was shown."""

import re
from typing import NamedTuple, get_args

from games.engine.actions import EventKind
from games.engine.record import steps

from .visitor import attribute


def cards_in(html):
    return re.findall(r'data-card="(\w\w)"', html)


class Sight(NamedTuple):
    """A table as one screen showed it."""

    moves: int
    hand: list
    top: str
    hand_sizes: list
    news: list  # the latest events, each as (kind, seat, number, cards)

    @classmethod
    def of(cls, screen):
        regions = screen.regions
        tallies = [html for name, html in sorted(regions.items()) if name.startswith("seat-")]
        news = []
        for line in regions["now"].split("<li")[1:]:
            for event in attribute(line, "data-events").split(","):
                _revision, kind, seat, number = event.split()[:4]
                if kind in get_args(EventKind):  # the table's own events are not in the log
                    news.append((kind, int(seat), int(number), cards_in(line) if kind == "played" else []))
        return cls(
            screen.now("moves"),
            sorted(screen.hand),
            cards_in(regions["pile"])[0],
            [int(re.search(r"<b[^>]*>\s*(\d+)", html)[1]) for html in tallies],
            news,
        )


class Truth:
    def __init__(self, record):
        self.states, self.events, self.events_by = [record.start()], [], [0]
        for step in steps(record):
            self.states.append(step.state)
            self.events += [(e.kind, e.seat, e.number, list(e.cards)) for e in step.events]
            self.events_by.append(len(self.events))

    def sight(self, seat, moves, news_length):
        state, end = self.states[moves], self.events_by[moves]
        return Sight(
            moves,
            [] if seat is None else sorted(state.hands[seat]),
            state.pile[-1],
            [len(hand) for hand in state.hands],
            self.events[max(0, end - news_length) : end],
        )

    def agrees_with(self, seat, sight):
        return sight.moves < len(self.states) and sight == self.sight(seat, sight.moves, len(sight.news))


def seat_of(screen):
    """None for a spectator."""
    seat = attribute(screen.regions["phase"], "data-phase").removeprefix("game-")
    return int(seat) if seat.isdecimal() else None
