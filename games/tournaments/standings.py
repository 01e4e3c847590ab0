"""An event's standings, read from the seats of its finished games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from games.models import Entry, Game, Seat, Tournament
from games.results import points

from .seating import Meetings

_SAT_DOWN = (Seat.Unscored.LEFT, Seat.Unscored.MOSTLY_A_BOT)  # and scored nothing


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
    """Of those who sat down, in games that count."""
    results = []
    for game in points.results_of(Game.objects.filter(lobby__tournament=tournament)):
        played = {
            one.entry_id: one for one in game.seats if one.entry_id and one.unscored in ("", *_SAT_DOWN)
        }
        is_a_draw = all(one.place == 1 for one in game.seats)
        for entry_id, seat in played.items():
            is_first = seat.place == 1 and not (seat.unscored or is_a_draw)
            results.append(
                Result(entry_id, game.heat, seat.points, is_first, tuple(played.keys() - {entry_id}))
            )
    return results


def rank(entries: Sequence[Entry], results: Sequence[Result]) -> list[Standing]:
    """Those who have a result: by points, then first places, then the strength of the rivals met.

    Those still level share a rank.
    """
    own: dict[int, list[Result]] = defaultdict(list)
    for result in results:
        own[result.entry_id].append(result)
    totals = {entry_id: sum(result.points for result in games) for entry_id, games in own.items()}

    def score(entry: Entry) -> tuple[float, int, float]:
        games = own[entry.pk]
        rivals = [totals[rival] for result in games for rival in result.rivals]
        strength = round(sum(rivals) / len(rivals), 1) if rivals else 0
        return totals[entry.pk], sum(result.is_first for result in games), strength

    ranked = [entry for entry in entries if entry.pk in own and not entry.removed]
    scores = {entry.pk: score(entry) for entry in ranked}
    ordered = sorted(ranked, key=lambda entry: scores[entry.pk], reverse=True)
    first_with: dict[tuple[float, int, float], int] = {}
    return [
        Standing(
            first_with.setdefault(scores[entry.pk], position),
            entry,
            *scores[entry.pk],
            {result.heat: result.points for result in own[entry.pk]},
        )
        for position, entry in enumerate(ordered, 1)
    ]


def meetings_in(results: Sequence[Result]) -> Meetings:
    return Counter(
        frozenset((one.entry_id, rival)) for one in results for rival in one.rivals if one.entry_id < rival
    )
