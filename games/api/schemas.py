"""What the API takes and gives. The descriptions are its reference page."""

from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from games.bots import Level
from games.engine import Event, SeatView
from games.engine.actions import Verb
from games.engine.state import MAX_PLAYERS, MIN_PLAYERS
from games.models.program import TURN_SECONDS

Card = Annotated[str, Field(examples=["TH"])]


class Error(BaseModel):
    code: str = Field(description="Names the cause, and does not change between releases.")
    message: str = Field(description="A sentence, in the language of Accept-Language.")


class Move(BaseModel):
    """A move, as in a game record."""

    do: Verb
    cards: list[Card] = Field(default=[], description="Of a play, in the order laid.")
    suit: str | None = Field(default=None, description="C, D, H or S, to request it with a wild card.")
    announce: bool = Field(default=False, description="Calls “Last card!” with a play.")
    target: int | None = Field(default=None, description="The seat to catch.")


class SeatedMove(Move):
    seat: int


class Answer(Move):
    """One of a table's legal moves, with the position that it answers."""

    position: int


class NewTable(BaseModel):
    model_config = ConfigDict(extra="forbid")

    against: list[Literal[Level, "open"]] = Field(
        min_length=MIN_PLAYERS - 1,
        max_length=MAX_PLAYERS - 1,
        description="For each other seat, a built-in level, or “open” for whoever is given the code.",
    )
    preset: Literal["suit-only", "suit-or-rank"] = "suit-only"
    first_round: int = Field(default=5, ge=1, le=8)
    turn_seconds: int = Field(default=TURN_SECONDS, ge=10, le=120)


class Invitation(BaseModel):
    code: str = Field(max_length=40, description="A private table's six characters.")


def _model_of(name: str, fields: type, **other_types: Any) -> Any:
    types = get_type_hints(fields) | other_types
    return create_model(name, __doc__=fields.__doc__, **types)


View = _model_of("View", SeatView, recent=list[SeatedMove], wild=str, next_seat=int)
TableEvent = _model_of("Event", Event)


class Player(BaseModel):
    name: str = Field(description="Empty once deleted.")
    bot: str = Field(description="A built-in level, “api” for a program, or empty for a person.")


class Table(BaseModel):
    """A table as this bot's seat sees it. Each one is complete in itself."""

    type: Literal["table"]
    id: str
    url: str = Field(description="Its page on the site.")
    status: Literal["open", "playing", "paused", "over", "gone"] = Field(
        description="“gone” means that the bot has left, or was removed or replaced."
    )
    code: str | None = Field(description="While it is open, what others can join it with.")
    players: list[Player] = Field(description="By seat, once the game has begun.")
    position: int | None = Field(description="A move must name it.")
    seconds_left: float | None = Field(description="For whoever is on turn.")
    view: View | None  # type: ignore[valid-type]
    legal: list[SeatedMove] = Field(description="Empty unless it is this bot's turn.")
    events: list[TableEvent] = Field(description="Since the last line, up to 14.")  # type: ignore[valid-type]
    places: list[int] | None = Field(description="By seat, from 1, once it is over.")


class Rating(BaseModel):
    name: str
    rating: int
    rated_games: int | None = Field(description="Null for a built-in level.")
    provisional: bool


class Leaderboard(BaseModel):
    people: list[Rating]
    bots: list[Rating]
