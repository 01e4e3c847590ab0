"""Runs inside the transaction that ends a game, so exactly once, whatever crashes."""

from django.utils import timezone

from games import news
from games.engine import places
from games.models import Career, Game, Seat, SeatLink
from games.play.table import Table

from . import ratings


def settle(table: Table) -> None:
    game = Game.objects.defer("snapshot").get(pk=table.id)
    game.ended_at = timezone.now()
    seats = list(game.seats.all())
    for seat, place in zip(seats, places(table.state), strict=True):
        seat.place = place

    user_ids = sorted(seat.user_id for seat in seats if seat.user_id)
    Career.objects.bulk_create([Career(user_id=user_id) for user_id in user_ids], ignore_conflicts=True)
    # Locked in one order, so that two games ending together cannot wait for each other.
    careers = {c.pk: c for c in Career.objects.select_for_update().filter(pk__in=user_ids).order_by("pk")}
    if table.status in (Game.Status.WON, Game.Status.AGREED):
        for seat in seats:
            if seat.user_id:
                careers[seat.user_id].games += 1
                careers[seat.user_id].wins += seat.index == table.state.winner
    game.rated = game.rated and table.status == Game.Status.WON and ratings.rate(game, seats, careers)

    Career.objects.bulk_update(careers.values(), ["games", "wins", "rated_games", "mu", "sigma"])
    Seat.objects.bulk_update(seats, ["place", "rating", "rating_change"])
    game.save(update_fields=["ended_at", "rated"])
    SeatLink.objects.filter(seat__game=game).delete()
    if table.public:
        news.after_commit(news.Changed("listing"))
