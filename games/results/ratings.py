"""Which games are rated, for whom, and by how much."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from openskill.models import PlackettLuce

from games.engine.state import MAX_PLAYERS
from games.models import Career, Game, Lobby, Member, Move, Seat
from games.models.career import Rated
from games.narration.house_rules import preset_of

if TYPE_CHECKING:
    from games.play.opening import Entrant

LEADERS = 50
RATED_LENGTHS = (8, 5)
PAIR_LIMIT = 3  # rated games between the same two people in 24 hours

Meetings: TypeAlias = Counter[tuple[int | None, int | None]]  # rated games, by pair of users

_model = PlackettLuce()


class Prospect(NamedTuple):
    """Whether a lobby's game would be rated, if it were dealt now."""

    verdict: Literal["rated", "needs_players", "met_too_often", "unrated"]
    left_out: frozenset[int] = frozenset()  # signed-up members who have met all the others too often


def has_rated_options(lobby: Lobby) -> bool:
    rules = lobby.house_rules
    return lobby.public and preset_of(rules) is not None and rules.first_round in RATED_LENGTHS


def prospect_of(
    lobby: Lobby, seated: "Sequence[Member | Entrant]", meetings: Meetings | None = None
) -> Prospect:
    """The front page, the lobby and the deal all ask this. Passing ``meetings`` saves a query.

    Whoever sits with their own program can see two hands, so that game is not rated.
    """
    accounts = {one.user.pk for one in seated if one.user and not one.user.is_guest}
    if not has_rated_options(lobby) or any(
        one.program and one.program.owner_id in accounts for one in seated
    ):
        return Prospect("unrated")
    if len(accounts) < 2:
        return Prospect("needs_players")
    met = recent_meetings(accounts) if meetings is None else meetings
    left_out = frozenset(
        user for user in accounts if all(met[user, rival] >= PAIR_LIMIT for rival in accounts - {user})
    )
    return Prospect("met_too_often" if left_out == accounts else "rated", left_out)


def recent_meetings(user_ids: Collection[int], before: Game | None = None) -> Meetings:
    """Counts the rated games that were running in the 24 hours up to now, or up to the deal of ``before``.

    Running games count, so that a game which was promised as rated is still so when it ends.
    """
    moment: datetime = before.started_at if before else timezone.now()
    recent = Q(game__ended_at=None) | Q(game__ended_at__gt=moment - timedelta(days=1))
    seats = Seat.objects.filter(recent, user__in=user_ids, ranked=True, game__rated=True)
    if before:
        seats = seats.filter(game__lt=before.pk)
    by_game: dict[int, list[int]] = {}
    for game_id, user in seats.order_by().values_list("game", "user"):
        by_game.setdefault(game_id, []).append(user)
    return Counter((one, other) for met in by_game.values() for one in met for other in met)


def rate(game: Game, seats: list[Seat], careers: dict[int, Career]) -> bool:
    """Update the seats and careers in memory. Returns whether anyone's rating moved."""
    ranked = [seat for seat in seats if seat.ranked]
    left = leavers(game, ranked)
    # An account deleted during the game counts as a newcomer, so that the others are still rated.
    career_of = {seat: careers[seat.user_id] if seat.user_id else Career() for seat in ranked}
    before = {seat: (career.mu, career.sigma) for seat, career in career_of.items()}
    meetings = recent_meetings([seat.user_id for seat in ranked if seat.user_id], before=game)
    for seat, career in career_of.items():
        # Each player is rated against those they have not already met too often today.
        rivals = [s for s in ranked if s != seat and meetings[seat.user_id, s.user_id] < PAIR_LIMIT]
        if not (seat.user_id and rivals):
            continue
        rate_seat(seat, career, {one: before[one] for one in (seat, *rivals)}, left)
    return any(seat.rating is not None for seat in seats)


def rate_seat(seat: Seat, player: Rated, field: dict[Seat, tuple[float, float]], left: list[Seat]) -> None:
    """``field`` holds the mu and sigma of each seat before the game, this one included."""
    teams = [[_model.rating(*skill)] for skill in field.values()]
    [mine] = _model.rate(teams, ranks=[_rank(one, left, seat) for one in field])[list(field).index(seat)]
    old_rating = player.rating
    player.mu, player.sigma, player.rated_games = mine.mu, mine.sigma, player.rated_games + 1
    seat.rating, seat.rating_change = player.rating, player.rating - old_rating


def leaders() -> QuerySet[Career]:
    rated = Career.objects.filter(rated_games__gt=0, user__is_active=True).select_related("user")
    return rated.exclude(user__banned_until__gt=timezone.now()).order_by("-mu")[:LEADERS]


def leavers(game: Game, seats: Iterable[Seat]) -> list[Seat]:
    """Seats that a bot holds at the end, or where it or the timer ended over a quarter of the turns."""
    by_seat = game.moves.turns().values("seat")
    counts = by_seat.annotate(total=Count("pk"), automatic=Count("pk", filter=~Q(by=Move.By.PLAYER)))
    absent = {row["seat"] for row in counts if 4 * row["automatic"] > row["total"]}
    return [seat for seat in seats if seat.stand_in or seat.index in absent]


def _rank(seat: Seat, left: list[Seat], being_rated: Seat) -> float:
    """Leavers come after everyone who stayed, and each is last of all when their own rating is worked out.

    The other leavers are never tied, since losing to three who tie costs less than an honest last place.
    """
    if seat not in left:
        return seat.place or MAX_PLAYERS
    return MAX_PLAYERS + 1 + (len(left) if seat == being_rated else left.index(seat))
