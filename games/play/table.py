"""A game as it stands at one revision: the engine's state, who is playing, and the clock."""

from typing import Any, NamedTuple

from games.engine import Action, Event, State
from games.models import Game

FEED_LENGTH = 14
PLAYING = Game.Status.PLAYING.value


class Player(NamedTuple):
    user_id: int | None
    name: str  # empty for a deleted account
    bot: str = ""  # its level
    guest: bool = False
    stand_in: bool = False
    timeouts: int = 0
    wants_to_end: bool = False

    @property
    def is_automatic(self) -> bool:
        return self.user_id is None or self.stand_in


class Table(NamedTuple):
    """Holds secrets, in ``state``. Times are Unix times."""

    id: int
    public: bool
    shared: bool
    turn_seconds: int | None
    players: tuple[Player, ...]
    status: str
    pace: str
    revision: int
    move_count: int
    state: State
    token: int  # changes when the turn moves on or changes hands; a play, draw or pass must quote it
    since: float  # when the present wait began: the turn, or the pause
    exposed: tuple[float, ...]  # by seat: since when it has held an unannounced last card, or 0
    feed: tuple[Event, ...] = ()  # the latest events, the table's own as well as the engine's
    feed_count: int = 0
    unsaved: tuple[tuple[Action, str], ...] = ()  # moves to log, each with who made it

    @property
    def is_over(self) -> bool:
        return self.status not in Game.RUNNING

    @property
    def against_bots_alone(self) -> bool:
        return sum(player.user_id is not None for player in self.players) <= 1

    @property
    def deadline(self) -> float | None:
        """When the person on turn runs out of time."""
        if not self.turn_seconds or self.status != PLAYING or self.players[self.state.turn].is_automatic:
            return None
        return None if self.against_bots_alone else self.since + self.turn_seconds

    def is_set_like(self, other: "Table | None") -> bool:
        """Whether the two have the same players, status and options, as they do after most moves."""
        return other is not None and self[:_SETTING] == other[:_SETTING]

    def seat_of(self, user_id: int | None) -> int | None:
        if user_id is not None:
            for seat, player in enumerate(self.players):
                if player.user_id == user_id:
                    return seat
        return None

    def with_player(self, seat: int, **changes: Any) -> "Table":
        changed = self.players[seat]._replace(**changes)
        return self._replace(players=(*self.players[:seat], changed, *self.players[seat + 1 :]))

    def with_events(self, *events: Event) -> "Table":
        return self._replace(
            feed=(self.feed + events)[-FEED_LENGTH:], feed_count=self.feed_count + len(events)
        )

    def with_new_turn(self, now: float) -> "Table":
        return self._replace(token=self.revision + 1, since=now)


_SETTING = Table._fields.index("revision")  # the fields before this one
