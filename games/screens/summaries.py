"""Lobbies and games as plain values for templates. The models hold the secret and the seed."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from games.engine import HouseRules
from games.models import Game, Lobby, PlayerGroup, Seat, Tournament
from games.models.game import names_of
from games.narration.duration import event_minutes


class LobbySummary(NamedTuple):
    slug: str
    url: str
    title: str
    host_name: str
    public: bool
    rules: HouseRules
    turn_seconds: int | None
    language: str

    @classmethod
    def of(cls, lobby: Lobby) -> "LobbySummary":
        """Load the lobby with its host."""
        return cls(
            slug=lobby.slug,
            url=lobby.get_absolute_url(),
            title=lobby.title,
            host_name=str(lobby.host or ""),
            public=lobby.public,
            rules=lobby.house_rules,
            turn_seconds=lobby.turn_seconds,
            language=lobby.language,
        )


class GroupSummary(NamedTuple):
    """For its members."""

    id: int
    name: str
    url: str
    call_link: str

    @classmethod
    def of(cls, group: PlayerGroup) -> "GroupSummary":
        return cls(group.pk, str(group), group.get_absolute_url(), group.call_link)


class TournamentSummary(NamedTuple):
    """For those who have its address."""

    slug: str
    url: str
    name: str
    status: str
    is_cancelled: bool
    public: bool
    starts_at: datetime | None
    heats: int
    game_minutes: int
    minutes: int
    rules: HouseRules
    turn_seconds: int
    language: str

    @classmethod
    def of(cls, one: Tournament) -> "TournamentSummary":
        return cls(
            slug=one.slug,
            url=one.get_absolute_url(),
            name=str(one),
            status=one.status,
            is_cancelled=one.is_cancelled,
            public=one.public,
            starts_at=one.starts_at,
            heats=one.heats,
            game_minutes=one.game_seconds // 60,
            minutes=event_minutes(one.heats, one.game_seconds),
            rules=one.house_rules,
            turn_seconds=one.turn_seconds,
            language=one.language,
        )


class GameSummary(NamedTuple):
    id: int
    slug: str
    url: str
    names: tuple[str, ...]
    started_at: datetime
    status: Game.Status
    kind: Game.Kind
    rules: HouseRules

    @classmethod
    def of(cls, game: Game, seats: Sequence[Seat] = ()) -> "GameSummary":
        """Load the game with its lobby, and its seats with their users."""
        return cls(
            id=game.pk,
            slug=game.lobby.slug,
            url=game.get_absolute_url(),
            names=tuple(names_of(seats or list(game.seats.all()))),
            started_at=game.started_at,
            status=Game.Status(game.status),
            kind=Game.Kind(game.kind),
            rules=game.house_rules,
        )


class SeatSummary(NamedTuple):
    """How one player did in a game."""

    user_id: int | None
    name: str
    place: int | None
    rating: int | None
    rating_change: int | None
    stand_in: bool

    @classmethod
    def of(cls, seat: Seat) -> "SeatSummary":
        return cls(seat.user_id, str(seat), seat.place, seat.rating, seat.rating_change, seat.stand_in)


class PlayedGame(NamedTuple):
    """A row in a list of someone's games."""

    game: GameSummary
    seat: SeatSummary

    @classmethod
    def of(cls, seat: Seat) -> "PlayedGame":
        return cls(GameSummary.of(seat.game), SeatSummary.of(seat))
