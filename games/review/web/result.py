"""The parts of a result that need the database, which its page asks for once the podium shows."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.requests import SiteRequest
from games.models import DailyTry
from games.play import storage
from games.results import ratings
from games.review.analysis import analysis_of
from games.review.authorship import Authorship
from games.review.history import history_of
from games.review.story import coaching_of, turning_point_of
from games.screens.summaries import SeatSummary
from games.views.shortcuts import finished_game


@require_safe
def outcome(request: SiteRequest, slug: str) -> HttpResponse:
    """The ratings and the proof of the deal."""
    game, table = finished_game(request, slug)
    seated = list(game.seats.select_related("user"))
    rated = [seat for seat in seated if seat.rating is not None]
    context = {
        "slug": slug,
        "rated": [SeatSummary.of(seat) for seat in rated],
        "leavers": [SeatSummary.of(seat) for seat in ratings.leavers(game, rated)] if rated else [],
        "proof": storage.proof_of(game, seated),  # no longer a secret, now that the game is over
        "my_seat": table.seat_of(request.user.pk),
        "explained": "explained" in request.GET,
    }
    return render(request, "games/parts/outcome.html", context)


@require_safe
def story(request: SiteRequest, slug: str) -> HttpResponse:
    """The turning point, and for a player, one lesson."""
    game, table = finished_game(request, slug)
    history, analysis = history_of(game, len(table.players), table.move_count), analysis_of(game)
    authorship, seat = Authorship(history.steps, table.players), table.seat_of(request.user.pk)
    context = {
        "slug": slug,
        "tried": DailyTry.objects.filter(game=game).values("winning_turns", "deal__par").first(),
        "turning_point": turning_point_of(analysis, history, authorship),
        "coaching": None if seat is None else coaching_of(seat, analysis, history, authorship),
    }
    return render(request, "games/parts/story.html", context)
