"""The daily deal's page: the way in, and afterwards how it went."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.links import absolute_url
from accounts.requests import SiteRequest
from accounts.time_zones import own_time
from games.lobbies.bot_games import BOTS, SHORT_GAME
from games.models import DailyDeal, DailyTry
from games.narration.daily import lines_to_share
from games.narration.duration import estimated_minutes
from games.solo import daily
from games.solo.daily_results import days_of, field_of
from games.solo.summary import solo_summary_of
from games.views.shortcuts import finished_game, limit, needs_an_account, user_or_new_guest

DAYS_LISTED = 7


@never_cache  # Back from the game must not offer to deal it
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, day: date | None = None) -> HttpResponse:
    now = own_time(request)
    today = now.date()
    day = day or today
    if not daily.is_playable(day, today):
        raise Http404
    if request.method == "POST":
        if request.POST.get("day", str(day)) != str(day):
            messages.info(request, _("It is past midnight, so here is the new day’s deal."))
            return redirect(request.path)
        if login := needs_an_account(request, request.path):
            return login
        user = user_or_new_guest(request)
        limit(request, "new_lobby")
        return redirect(daily.play(user, day, today))
    earlier = [day - timedelta(days=days) for days in range(1, DAYS_LISTED + 1)]
    context = {
        "day": day,
        "par": DailyDeal.objects.filter(day=day).values_list("par", flat=True).first(),
        "now": now.astimezone(UTC),
        "next_deal_at": datetime.combine(today + timedelta(days=1), time(), now.tzinfo).astimezone(UTC),
        "is_today": day == today,
        "minutes": estimated_minutes(SHORT_GAME, bots=BOTS),
        "earlier": days_of(request.user.pk, [one for one in earlier if daily.is_playable(one, today)]),
    }
    if request.user.is_authenticated:
        context["streak"] = streak = solo_summary_of(request.user.pk, today).streak
        if tried := daily.try_of(request.user, day):
            context |= _about_my_try(request, tried, streak)
    return render(request, "games/daily.html", context)


def _about_my_try(request: SiteRequest, tried: DailyTry, streak: int) -> dict[str, Any]:
    game, deal = tried.game, tried.deal
    if not game.is_over:
        return {"running_url": game.get_absolute_url()}
    field = field_of(tried)
    rivals = field.players - tried.on_the_day
    place = game.seats.get(index=0).place if game.status == game.Status.WON else None
    link = absolute_url(
        request, reverse("daily") if deal.day == own_time(request).date() else deal.get_absolute_url()
    )
    return {
        "slug": game.lobby.slug,
        "expert_slug": deal.expert_game.lobby.slug,
        "turns": tried.winning_turns,
        "place": place,
        "from_par": abs((tried.winning_turns or 0) - deal.par),
        "on_the_day": tried.on_the_day,
        "field": field,
        "share_behind_me": field.behind_me / rivals if rivals else 0,
        "lines": lines_to_share(
            deal.day, tried.winning_turns, deal.par, streak if tried.on_the_day else 0, link
        ),
    }


@require_safe
def of_game(request: SiteRequest, slug: str) -> HttpResponse:
    """From a finished try to its day, which may no longer be today."""
    game, _table = finished_game(request, slug)
    return redirect(get_object_or_404(DailyTry.objects.select_related("deal"), game=game).deal)
