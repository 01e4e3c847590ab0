"""Everything that happens when a game ends. Add anything new to ``finish``."""

from typing import TYPE_CHECKING

from django.utils import timezone

from accounts.models import Notice
from games import news
from games.models import Career, DailyTry, Game, Seat
from games.people import notices

from . import highlights, ratings

if TYPE_CHECKING:
    from games.play.table import Table


def finish(table: "Table") -> None:
    """Runs inside the transaction that ends the game, so exactly once, whatever crashes."""
    game = Game.objects.select_related("lobby").defer("snapshot").get(pk=table.id)
    game.ended_at = timezone.now()
    seats = list(game.seats.all())
    for seat, place in zip(seats, table.places, strict=True):
        seat.place = place

    careers = _lock_careers(seats)
    if table.status in Game.COUNTED and table.kind is not Game.Kind.PRACTICE:
        for seat in seats:
            if seat.user_id:
                careers[seat.user_id].games += 1
                careers[seat.user_id].wins += (
                    table.status is Game.Status.WON and seat.place == 1 and not seat.stand_in
                )
    game.rated = game.rated and table.status == Game.Status.WON and ratings.rate(game, seats, careers)
    if table.kind is Game.Kind.DAILY and table.state.winner == 0 and not seats[0].stand_in:
        DailyTry.objects.filter(game=game).update(winning_turns=game.moves.turns().filter(seat=0).count())
    if table.in_group:
        highlights.note_highlights(game, seats)

    Career.objects.bulk_update(careers.values(), ["games", "wins", "rated_games", "mu", "sigma"])
    Seat.objects.bulk_update(seats, ["place", "rating", "rating_change", *highlights.FIELDS])
    game.save(update_fields=["ended_at", "rated"])
    notices.withdraw(user__in=list(careers), kind=Notice.Kind.GAME_STARTED, path=game.get_absolute_url())
    for user_id in careers:
        news.publish(news.UserChanged(user_id))
    if table.public:
        news.publish(news.ListingChanged())


def _lock_careers(seats: list[Seat]) -> dict[int, Career]:
    """By user. They are locked in one order, so that two games ending together cannot wait for each other."""
    user_ids = sorted(seat.user_id for seat in seats if seat.user_id)
    Career.objects.bulk_create([Career(user_id=user_id) for user_id in user_ids], ignore_conflicts=True)
    return {c.pk: c for c in Career.objects.select_for_update().filter(pk__in=user_ids).order_by("pk")}
