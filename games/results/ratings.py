from collections import Counter
from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone
from openskill.models import PlackettLuce

from accounts.models import User
from games.engine.state import MAX_PLAYERS
from games.models import Career, Game, Lobby, Move, Seat
from games.narration.house_rules import preset_of

RATED_LENGTHS = (8, 5)
PAIR_LIMIT = 3  # rated games between the same two people in 24 hours
LAST = MAX_PLAYERS + 1

_model = PlackettLuce()


def has_rated_options(lobby: Lobby) -> bool:
    rules = lobby.house_rules
    return lobby.public and preset_of(rules) is not None and rules.first_round in RATED_LENGTHS


def would_be_rated(lobby: Lobby, users: Iterable[User | None]) -> bool:
    return has_rated_options(lobby) and sum(bool(user and not user.is_guest) for user in users) >= 2


def rate(game: Game, seats: list[Seat], careers: dict[int, Career]) -> bool:
    """Update the seats and careers in memory. Returns whether anyone's rating moved."""
    ranked = [seat for seat in seats if seat.ranked]
    absent = _mostly_automatic(game)
    rank = {s: LAST if s.stand_in or s.index in absent else s.place or LAST for s in ranked}
    # An account deleted during the game counts as a newcomer, so that the others are still rated.
    career_of = {seat: careers[seat.user_id] if seat.user_id else Career() for seat in ranked}
    before = {seat: (career.mu, career.sigma) for seat, career in career_of.items()}
    meetings = _recent_meetings([seat.user_id for seat in ranked if seat.user_id])
    for seat, career in career_of.items():
        # Each player is rated against those they have not already met too often today.
        rivals = [s for s in ranked if s != seat and meetings[seat.user_id, s.user_id] < PAIR_LIMIT]
        if not (seat.user_id and rivals):
            continue
        field = [seat, *rivals]
        teams = [[_model.rating(*before[player])] for player in field]
        [mine], *_others = _model.rate(teams, ranks=[rank[player] for player in field])
        old_rating = career.rating
        career.mu, career.sigma, career.rated_games = mine.mu, mine.sigma, career.rated_games + 1
        seat.rating, seat.rating_change = career.rating, career.rating - old_rating
    return any(seat.rating is not None for seat in seats)


def _mostly_automatic(game: Game) -> set[int]:
    """The seats where the timer or a bot ended over a quarter of the turns."""
    turns = game.moves.filter(verb__in=("play", "pass")).values("seat")
    counts = turns.annotate(total=Count("pk"), automatic=Count("pk", filter=~Q(by=Move.By.PLAYER)))
    return {row["seat"] for row in counts if 4 * row["automatic"] > row["total"]}


def _recent_meetings(users: list[int]) -> Counter[tuple[int | None, int | None]]:
    since = timezone.now() - timedelta(days=1)
    recent = Seat.objects.filter(user__in=users, rating__isnull=False, game__ended_at__gt=since)
    by_game: dict[int, list[int]] = {}
    for game_id, user in recent.order_by().values_list("game", "user"):
        by_game.setdefault(game_id, []).append(user)
    return Counter((one, other) for met in by_game.values() for one in met for other in met)
