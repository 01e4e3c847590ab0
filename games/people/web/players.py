from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.person_keys import person_with
from accounts.requests import SiteRequest
from games import access
from games.models import Career
from games.models.career import PROVISIONAL_UNDER, STARTING_RATING
from games.results.ladder import rungs
from games.results.ratings import leaders
from games.review.web.past_games import games_of
from games.screens import charts
from games.screens.summaries import PlayedGame
from games.solo.levels import record_against_bots
from games.views.shortcuts import player_named

RATINGS_CHARTED, GAMES_SHOWN, GAMES_SEARCHED = 100, 10, 100


@require_safe
def leaderboard(request: SiteRequest) -> HttpResponse:
    context = {"leaders": leaders(), "provisional_under": PROVISIONAL_UNDER}
    return render(request, "games/leaderboard.html", context)


@require_safe
def ladder(request: SiteRequest) -> HttpResponse:
    return render(request, "games/ladder.html", {"rungs": rungs()})


@require_safe
def profile(request: SiteRequest, name: str) -> HttpResponse:
    player = player_named(name)
    if person_with(name):
        return redirect(player)
    latest = list(player.seats.order_by("-game").values_list("pk", flat=True)[:GAMES_SEARCHED])
    recent = games_of(player).filter(access.seats_shown_on_profile(request.user, player), pk__in=latest)
    rated = player.seats.filter(rating__isnull=False).order_by("-game").values_list("rating", flat=True)
    ratings = [rating or 0 for rating in rated[:RATINGS_CHARTED]][::-1]
    context = {
        "player": player,
        "career": Career.objects.filter(user=player).first() or Career(user=player),
        "played": [PlayedGame.of(seat) for seat in recent[:GAMES_SHOWN]],
        "against_bots": record_against_bots(player) if request.user == player else [],
        "blocked": request.user.is_authenticated and request.user.blocks.filter(blocked=player).exists(),
    }
    if ratings:
        ratings = ratings if len(ratings) == RATINGS_CHARTED else [STARTING_RATING, *ratings]
        low, high = min(ratings) - 10, max(ratings) + 10
        context["chart"] = {
            "line": charts.polyline(ratings, low, high),
            "low": low,
            "high": high,
            "first": ratings[0],
        }
    return render(request, "games/profile.html", context)
