"""An event as it stands, read in a fixed number of queries."""

from collections import defaultdict
from typing import NamedTuple

from games.models import Entry, Game, Seat, Tournament
from games.play import snapshot

from .standings import Standing, rank, results_of


class Progress(NamedTuple):
    name: str
    round: int  # 0 for a winner


class HeatTable(NamedTuple):
    id: int
    number: int
    url: str
    is_over: bool
    players: tuple[Progress, ...]  # the leader first


class TournamentState(NamedTuple):
    tournament: Tournament
    entries: dict[int, Entry]  # by user id
    standings: list[Standing]
    tables: tuple[HeatTable, ...]  # of the latest heat
    playing_at: dict[int, HeatTable]  # by entry, while its game runs


def load_tournament(tournament: Tournament) -> TournamentState:
    entries = list(tournament.entries.select_related("user"))
    games = Game.objects.filter(lobby__tournament=tournament, lobby__heat=tournament.heat)
    seats = defaultdict(list)
    for seat in Seat.objects.filter(game__in=games.values("pk")):
        seats[seat.game_id].append(seat)
    tables: list[HeatTable] = []
    playing_at: dict[int, HeatTable] = {}
    for number, game in enumerate(games.select_related("lobby").order_by("pk"), 1):
        tables.append(
            HeatTable(game.pk, number, game.get_absolute_url(), game.is_over, _progress(game, seats[game.pk]))
        )
        if not game.is_over:
            playing_at |= {
                seat.entry_id: tables[-1] for seat in seats[game.pk] if seat.entry_id and seat.user_id
            }
    by_user = {entry.user_id: entry for entry in entries if entry.user_id}
    return TournamentState(
        tournament, by_user, rank(entries, results_of(tournament)), tuple(tables), playing_at
    )


def _progress(game: Game, seats: list[Seat]) -> tuple[Progress, ...]:
    """Only what a spectator sees. A damaged snapshot shows nothing until its next move rewrites it."""
    if not (stored := snapshot.load(game.snapshot)):
        return ()
    rounds, hands = stored.state.rounds, stored.state.hands
    ordered = sorted(seats, key=lambda seat: (seat.place or 0, rounds[seat.index], len(hands[seat.index])))
    return tuple(
        Progress(seat.alias if seat.user_id else seat.bot_name, rounds[seat.index]) for seat in ordered
    )
