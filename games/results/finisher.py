"""Everything that happens when a game ends. Add anything new to ``finish``."""

from typing import TYPE_CHECKING

from django.utils import timezone

from accounts.models import Notice
from games import news
from games.models import Career, DailyTry, Game, Seat
from games.people import notices

from . import highlights, ladder, ratings
from .worth import Worth, worths_of

if TYPE_CHECKING:
    from games.play.table import Table


def finish(table: "Table") -> tuple[Worth, ...]:
    """Runs inside the transaction that ends the game, so exactly once, whatever crashes."""
    game = Game.objects.select_related("lobby").defer("snapshot").get(pk=table.id)
    game.ended_at = timezone.now()
    seats = list(game.seats.all())
    for seat, place in zip(seats, table.places, strict=True):
        seat.place = place
    worths = worths_of(game, seats)
    for seat, worth in zip(seats, worths, strict=True):
        seat.points, seat.won, seat.unscored = worth

    careers = _lock_careers(seats)
    if table.kind is Game.Kind.BOTS:  # which is abandoned when its last program leaves
        game.rated = game.rated and table.status != Game.Status.STOPPED and ladder.rate(seats)
    else:
        game.rated = game.rated and table.status == Game.Status.WON and ratings.rate(game, seats, careers)
    if table.kind is Game.Kind.DAILY and seats[0].won:
        DailyTry.objects.filter(game=game).update(winning_turns=game.moves.turns().filter(seat=0).count())
    if table.in_group:
        highlights.note_highlights(game, seats)

    Seat.objects.bulk_update(seats, ["place", "rating", "rating_change", *Worth._fields, *highlights.FIELDS])
    for user_id, (games, wins) in game.seats.exclude(user=None).totals_by("user").items():
        careers[user_id].games += games
        careers[user_id].wins += wins
    Career.objects.bulk_update(careers.values(), ["games", "wins", "rated_games", "mu", "sigma"])
    game.save(update_fields=["ended_at", "rated"])
    notices.withdraw(user__in=list(careers), kind__in=Notice.CALLS_TO_A_GAME, path=game.get_absolute_url())
    for user_id in careers:
        news.publish(news.UserChanged(user_id))
    if table.public:
        news.publish(news.ListingChanged())
    if game.lobby.group_id:
        news.publish(news.GroupChanged(game.lobby.group_id))
    return worths


def _lock_careers(seats: list[Seat]) -> dict[int, Career]:
    """By user. They are locked in one order, so that two games ending together cannot wait for each other."""
    user_ids = sorted(seat.user_id for seat in seats if seat.user_id)
    Career.objects.bulk_create([Career(user_id=user_id) for user_id in user_ids], ignore_conflicts=True)
    return {c.pk: c for c in Career.objects.select_for_update().filter(pk__in=user_ids).order_by("pk")}
