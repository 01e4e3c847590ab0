"""An event's standings, read from the seats of its finished games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from games.models import Entry, Game, Seat, Tournament
from games.results.points import points_for

from .seating import Meetings


class Result(NamedTuple):
    """One entry's game."""

    entry_id: int
    heat: int
    points: float
    is_first: bool
    rivals: tuple[int, ...]  # entries


class Standing(NamedTuple):
    rank: int
    entry: Entry
    points: float
    firsts: int
    rivals_points: float  # the mean total of the people whom they met
    by_heat: dict[int, float]  # a heat that they missed is absent

    def as_row(self, heats: Iterable[int], name: str = "") -> list[str | float]:
        """A heat that they missed is blank."""
        totals: list[str | float] = [self.points, self.firsts, self.rivals_points]
        return [self.rank, name or self.entry.name, *totals, *(self.by_heat.get(heat, "") for heat in heats)]


def results_of(tournament: Tournament) -> list[Result]:
    seats = Seat.objects.filter(game__lobby__tournament=tournament, game__status__in=Game.COUNTED).order_by()
    games = defaultdict(list)
    for row in seats.values_list("game", "game__lobby__heat", "entry", "place", "stand_in", named=True):
        games[row.game].append(row)
    return [
        Result(
            row.entry,
            row.game__lobby__heat,
            0 if row.stand_in else points_for(row.place or 0, [one.place or 0 for one in table]),
            row.place == 1 and any(one.place != 1 for one in table),
            tuple(one.entry for one in table if one.entry not in (None, row.entry)),
        )
        for table in games.values()
        for row in table
        if row.entry
    ]


def rank(entries: Sequence[Entry], results: Sequence[Result]) -> list[Standing]:
    """By points, then first places, then the strength of the rivals met. Those still level share a rank."""
    own: dict[int, list[Result]] = defaultdict(list)
    for result in results:
        own[result.entry_id].append(result)
    totals = {entry_id: sum(result.points for result in games) for entry_id, games in own.items()}

    def score(entry: Entry) -> tuple[float, int, float]:
        games = own.get(entry.pk, [])
        rivals = [totals[rival] for result in games for rival in result.rivals]
        strength = round(sum(rivals) / len(rivals), 1) if rivals else 0
        return totals.get(entry.pk, 0), sum(result.is_first for result in games), strength

    scores = {entry.pk: score(entry) for entry in entries if not entry.removed}
    ordered = sorted((e for e in entries if not e.removed), key=lambda entry: scores[entry.pk], reverse=True)
    first_with: dict[tuple[float, int, float], int] = {}
    return [
        Standing(
            first_with.setdefault(scores[entry.pk], position),
            entry,
            *scores[entry.pk],
            {result.heat: result.points for result in own.get(entry.pk, [])},
        )
        for position, entry in enumerate(ordered, 1)
    ]


def meetings_in(results: Sequence[Result]) -> Meetings:
    return Counter(
        frozenset((one.entry_id, rival)) for one in results for rival in one.rivals if one.entry_id < rival
    )
