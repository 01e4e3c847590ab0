"""A group's chart, duels, records, seasons and games."""

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.requests import SiteRequest
from games.access.groups import may_open_from_list
from games.groups import organising
from games.groups.state import load_group
from games.models import Game, Seat
from games.screens import group_history
from games.screens.screen import shows
from games.screens.summaries import GroupSummary

from .live import rendered
from .shortcuts import go_to, group_of_member, number

GAMES_A_PAGE = 20


@shows(group_history.HistoryScreen)
@require_safe
def page(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    state = load_group(group)
    chosen = number(request.GET, "of", me.user_id, 2**62)
    chosen = chosen if chosen in state.names else me.user_id
    games = Game.objects.filter(lobby__group=group, ended_at__isnull=False)
    if before := number(request.GET, "before", 0, 2**62):
        games = games.filter(pk__lt=before)
    seats = Prefetch("seats", Seat.objects.select_related("user"))
    newest = games.select_related("lobby").defer("snapshot").prefetch_related(seats).order_by("-pk")
    listed = list(newest[: GAMES_A_PAGE + 1])
    context = {
        "regions": rendered(request, group_history.HistoryScreen(group_id), state),
        "group": GroupSummary.of(group),
        "chart": group_history.chart_of(state),
        "names": state.names,
        "chosen": chosen,
        "duels": group_history.duels_of(state, chosen),
        "records": group_history.records_of(state),
        "champions": group_history.champions_of(state),
        "season": len(state.scoreboard.past_seasons) + 1,
        "may_end_season": me.is_organiser and bool(state.scoreboard.season),
        "games": [
            group_history.ListedResult.of(game, may_open_from_list(me.user_id, game))
            for game in listed[:GAMES_A_PAGE]
        ],
        "is_first_page": not before,
        "older": listed[GAMES_A_PAGE - 1].pk if len(listed) > GAMES_A_PAGE else None,
    }
    return render(request, "games/groups/history.html", context)


@require_POST
def new_season(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    organising.start_new_season(group.pk, me.user)
    return go_to(request, reverse("group_history", args=[group.pk]))
