"""A group's chart, duels, records, seasons and games."""

from operator import attrgetter

from django.db.models import Prefetch, Q, Subquery
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.requests import SiteRequest
from games.access.groups import may_open_from_list
from games.groups import organising
from games.groups.state import load_group
from games.models import Game, NotedPlace, Seat
from games.screens.screen import shows
from games.screens.summaries import GroupSummary
from games.views.live import rendered
from games.views.shortcuts import go_to, group_of_member, number

from . import history_screen

GAMES_A_PAGE = 20


@shows(history_screen.HistoryScreen)
@require_safe
def page(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    state = load_group(group)
    chosen = number(request.GET, "of", me.user_id, 2**62)
    chosen = chosen if chosen in state.names else me.user_id
    games = Game.objects.filter(lobby__group=group, ended_at__isnull=False)
    noted = group.noted_games.select_related("noted_by")
    if before := number(request.GET, "before", 0, 2**62):
        ended_at = Subquery(games.filter(pk=before).values("ended_at"))
        games = games.filter(Q(ended_at__lt=ended_at) | Q(ended_at=ended_at, pk__lt=before))
        noted = noted.filter(ended_at__lt=ended_at)
    seats = Prefetch("seats", Seat.objects.select_related("user"))
    newest = (
        games.select_related("lobby").defer("snapshot").prefetch_related(seats).order_by("-ended_at", "-pk")
    )
    listed = list(newest[: GAMES_A_PAGE + 1])
    if len(listed) > GAMES_A_PAGE:
        noted = noted.filter(ended_at__gte=listed[GAMES_A_PAGE - 1].ended_at)
    places = Prefetch("places", NotedPlace.objects.select_related("user"))
    results = [
        *(
            history_screen.ListedResult.of(one, may_open_from_list(me.user_id, one))
            for one in listed[:GAMES_A_PAGE]
        ),
        *(history_screen.ListedResult.of_noted(one, me) for one in noted.prefetch_related(places)),
    ]
    context = {
        "regions": rendered(request, history_screen.HistoryScreen(group_id), state),
        "group": GroupSummary.of(group),
        "chart": history_screen.chart_of(state),
        "names": state.names,
        "chosen": chosen,
        "duels": history_screen.duels_of(state, chosen),
        "records": history_screen.records_of(state),
        "champions": history_screen.champions_of(state),
        "season": len(state.scoreboard.past_seasons) + 1,
        "may_end_season": me.is_organiser
        and any(line.user_id in state.names for line in state.scoreboard.season),
        "games": sorted(results, key=attrgetter("ended_at"), reverse=True),
        "is_first_page": not before,
        "older": listed[GAMES_A_PAGE - 1].pk if len(listed) > GAMES_A_PAGE else None,
    }
    return render(request, "groups/history.html", context)


@require_POST
def new_season(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    organising.start_new_season(group.pk, me.user)
    return go_to(request, reverse("group_history", args=[group.pk]))
