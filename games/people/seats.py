"""Seats changing hands: to another of a person's users, or to nobody. Call these with their tables locked."""

from functools import partial
from typing import Any

from django.db.models import F, QuerySet

from accounts.models import User
from games.models import Career, Game, Lobby, PlayerGroup, Seat
from games.models.place import Place
from games.places import within
from games.play import commit, turns
from games.play.players import with_current_players
from games.play.table import Table, TableEvent
from games.review.records import marked_record

RECORDS_EXPORTED = 100  # older games' records are at their addresses, which keeps the download quick


def move(old: User, new: User, place: Place | None) -> None:
    """Only a change of device is announced at the table. Logging in is nobody else's business."""
    give(old.seats.filter(within(place, lobby="game")), new, announced=place is not None)
    recount(old)


def give(seats: QuerySet[Seat], user: User, announced: bool = False) -> None:
    """Nobody may hold two hands in one game, so a seat beside their own stays as it is."""
    free = seats.exclude(game__in=user.seats.values("game"))
    for game_id, seat in free.filter(place=None).order_by("game").values_list("game", "index"):
        commit.change(game_id, partial(_sit, user.pk, seat, announced))
    finished = free.exclude(place=None).order_by()
    # Pages and cached scores go by these counters.
    PlayerGroup.objects.filter(pk__in=finished.values("game__lobby__group")).update(
        seats_moved=F("seats_moved") + 1
    )
    for model in (Lobby, Game):
        model.objects.filter(pk__in=finished.values("game")).update(revision=F("revision") + 1)
    finished.update(user=user)
    recount(user)


def vacate(seats: QuerySet[Seat]) -> None:
    """A bot plays these unfinished games on, under no name."""
    for game_id, seat in seats.order_by("game").values_list("game", "index"):
        commit.change(game_id, partial(_vacate, seat))


def recount(user: User) -> None:
    """Set their totals from the seats that they now hold."""
    games, wins = user.seats.totals_by("user").get(user.pk, (0, 0))
    Career.objects.update_or_create(user=user, defaults={"games": games, "wins": wins})


def export(user: User) -> list[dict[str, Any]]:
    seats = user.seats.select_related("game__lobby").defer("game__snapshot").order_by("-game")
    return [
        {
            "address": seat.game.get_absolute_url(),
            "started": seat.game.started_at,
            "kind": seat.game.kind,
            "status": seat.game.status,
            "seat": seat.index,
            "place": seat.place,
            "rating": seat.rating,
            "record": marked_record(seat.game) if seat.game.is_over and n < RECORDS_EXPORTED else None,
        }
        for n, seat in enumerate(seats)
    ]


def _sit(user_id: int, seat: int, announced: bool, table: Table, _now: float) -> Table:
    table = with_current_players(table.with_player(seat, user_id=user_id, bot=""))
    return table.with_events(TableEvent("seat_moved", seat)) if announced else table


def _vacate(seat: int, table: Table, _now: float) -> Table:
    table = turns.stand_in(table, seat)
    return with_current_players(table.with_player(seat, user_id=None, name="", guest=False, away_since=0))
