"""A game as it stands at one revision: the engine's state, who is playing, and the clock."""

from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec

from games.engine import Action, Event, State, places
from games.models import Game, Move
from games.models.program import API_LEVEL, TURN_SECONDS
from games.results.worth import Worth

FEED_LENGTH = 14

TableEventKind: TypeAlias = Literal[
    "timed_out",
    "stood_in",
    "came_back",
    "sat_down",
    "paused",
    "resumed",
    "link_made",  # only in games that release 1.1.0 stored
    "seat_moved",
    "nudged",
    "proposed_end",
    "refused_end",
]


class TableEvent(msgspec.Struct, frozen=True):
    """Something that happened to a seat and is not a move, so the log does not hold it.

    It is no named tuple, so that a snapshot can tell it from an ``Event``.
    """

    kind: TableEventKind
    seat: int


class FeedEntry(NamedTuple):
    """An event, and the revision that brought it. A page tells only those of revisions new to it."""

    revision: int
    event: Event | TableEvent


class LoggedMove(NamedTuple):
    action: Action
    by: Move.By


class Player(NamedTuple):
    user_id: int | None
    name: str  # distinct at this table; empty for a deleted account
    bot: str = ""  # its level
    guest: bool = False
    stand_in: bool = False  # a bot is playing for this person
    timeouts: int = 0  # in a row
    wants_to_end: bool = False
    host: bool = False
    away_since: float = 0  # when they last had the table open, once that is a while ago
    avatar: str = ""  # empty unless they have chosen one
    colour: str = ""  # likewise
    learning: bool = False  # it is their first game
    program_id: int | None = None

    @property
    def away(self) -> bool:
        return bool(self.away_since)

    @property
    def is_automatic(self) -> bool:
        """Whether no person is playing this seat."""
        return self.user_id is None or self.stand_in

    @property
    def is_remote(self) -> bool:
        """Whether a program is playing this seat, through the API."""
        return self.program_id is not None and not self.stand_in

    @property
    def is_played_by_the_site(self) -> bool:
        return self.is_automatic and not self.is_remote

    @property
    def level(self) -> str:
        """Empty for all but a built-in bot."""
        return "" if self.bot == API_LEVEL else self.bot


class Table(NamedTuple):
    """Holds every secret, in ``state``. Times are Unix times."""

    id: int
    kind: Game.Kind
    public: bool
    in_group: bool
    shared: bool
    turn_seconds: int | None
    players: tuple[Player, ...]
    status: Game.Status
    pace: Game.Pace
    revision: int  # rises by one at each commit
    move_count: int
    state: State
    token: int  # changes when the turn moves on or changes hands; a play, draw or pass must quote it
    since: float  # when the present wait began: the turn, or the pause
    uncalled_since: tuple[float, ...]  # by seat: since when it has held an unannounced last card, or 0
    feed: tuple[FeedEntry, ...] = ()  # the latest events
    nudged_at: float = 0  # when the player on turn was nudged, if they have been
    is_held: bool = False  # bots wait, while someone who is learning reads of the deal or of a new round
    daily_turns: int = 0  # those that the player of a daily deal has had
    worths: tuple[Worth, ...] = ()  # by seat, once it is over
    unsaved: tuple[LoggedMove, ...] = ()  # the moves that the next commit adds to the log

    @property
    def is_playing(self) -> bool:
        """Neither paused nor over."""
        return self.status is Game.Status.PLAYING

    @property
    def is_over(self) -> bool:
        return self.status not in Game.RUNNING

    @property
    def against_bots_alone(self) -> bool:
        return sum(player.user_id is not None for player in self.players) <= 1

    @property
    def deadline(self) -> float | None:
        """When the person or the program on turn runs out of time."""
        if self.is_playing and self.players[self.state.turn].is_remote:
            return self.since + (self.turn_seconds or TURN_SECONDS)
        if not self.turn_seconds or not self.is_playing or self.players[self.state.turn].is_automatic:
            return None
        waits = self.against_bots_alone and self.kind is not Game.Kind.EVENT
        return None if waits else self.since + self.turn_seconds

    @property
    def places(self) -> tuple[int, ...]:
        """By seat, as the rules give them. In an event, those whom a bot has replaced come last."""
        by_the_rules = places(self.state)
        if self.kind is not Game.Kind.EVENT:
            return by_the_rules
        last = len(self.players) + 1
        ranks = [
            last if one.stand_in else place for one, place in zip(self.players, by_the_rules, strict=True)
        ]
        return tuple(1 + sum(other < rank for other in ranks) for rank in ranks)

    def has_same_setup(self, other: "Table | None") -> bool:
        """Whether the two have the same players, status and options, as they do after most moves."""
        return (
            other is not None
            and self.players == other.players
            and self.status is other.status
            and self.pace is other.pace
            and self.shared == other.shared
        )

    def seat_of(self, user_id: int | None) -> int | None:
        if user_id is not None:
            for seat, player in enumerate(self.players):
                if player.user_id == user_id:
                    return seat
        return None

    def seat_of_program(self, program_id: int) -> int | None:
        """None also once it has left, or a bot has replaced it."""
        held = (
            seat for seat, one in enumerate(self.players) if one.program_id == program_id and one.is_remote
        )
        return next(held, None)

    def with_player(self, seat: int, **changes: Any) -> "Table":
        changed = self.players[seat]._replace(**changes)
        return self._replace(players=(*self.players[:seat], changed, *self.players[seat + 1 :]))

    def with_events(self, *events: Event | TableEvent) -> "Table":
        entries = tuple([FeedEntry(self.revision + 1, event) for event in events])
        return self._replace(feed=(self.feed + entries)[-FEED_LENGTH:])

    def with_new_turn(self, now: float) -> "Table":
        return self._replace(token=self.revision + 1, since=now, nudged_at=0)
