"""A finished game, move by move."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.links import absolute_url
from accounts.requests import SiteRequest
from games import access
from games.engine import seat_view
from games.models import Game, Move
from games.play.table import FEED_LENGTH, FeedEntry, Table
from games.review.analysis import analysis_of
from games.review.history import History, history_of
from games.screens import charts
from games.screens.region import render_all
from games.screens.summaries import LobbySummary
from games.screens.table import public_regions, seating

from .shortcuts import finished_game, number


@require_safe
def page(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = finished_game(request, slug)
    history = history_of(game, len(table.players), table.move_count)
    rounds = [
        (step.number, event)
        for step in history.steps
        for event in step.events
        if event.kind in ("new_round", "won")
    ]
    context = {
        "lobby": LobbySummary.of(game.lobby),
        "started_at": game.started_at,
        "status_name": table.status.label,
        "shared": table.shared,
        "rules": game.house_rules,
        "rounds": rounds,
        "may_share": access.may_share(request.user.pk, table),
        "link": absolute_url(request, request.path),
    }
    return render(request, "games/review.html", context | _position(request, table, history))


@require_safe
def step(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = finished_game(request, slug)
    history = history_of(game, len(table.players), table.move_count)
    return render(request, "games/parts/position.html", _position(request, table, history))


@require_safe
def analysis(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = finished_game(request, slug)
    history, found = history_of(game, len(table.players), table.move_count), analysis_of(game)
    names, first_round = [player.name for player in table.players], game.house_rules.first_round
    states = [history.start, *(step.state for step in history.steps)]
    marks = sorted({round(table.move_count * quarter / 4) for quarter in range(5)})
    players = [
        {
            "name": name,
            "race": charts.polyline([state.rounds[seat] for state in states], bottom=first_round, top=0),
            "chance": charts.polyline([chances[seat] for chances in found["chances"]], bottom=0, top=1),
            "at_marks": [(states[n].rounds[seat], found["chances"][n][seat]) for n in marks],
            **found["players"][seat],
        }
        for seat, name in enumerate(names)
    ]
    swings = [
        {**swing, "name": names[swing["seat"]], "events": history.steps[swing["step"] - 1].events}
        for swing in found["swings"]
    ]
    coached = _viewpoint(request, table)
    if coached is None:
        coached = table.seat_of(request.user.pk)
    advice = [
        {**tip, "played": history.steps[tip["step"]].action}
        for tip in (found["advice"][coached] if coached is not None else [])
        if history.steps[tip["step"]].by in (Move.By.PLAYER, Move.By.BOT)
    ]
    context = {
        "slug": slug,
        "names": names,
        "players": players,
        "marks": marks,
        "moves": table.move_count,
        "round_labels": range(1, first_round + 1),
        "swings": swings,
        "coached": coached,
        "coached_name": None if coached is None else names[coached],
        "advice": advice,
    }
    return render(request, "games/parts/analysis.html", context)


def _viewpoint(request: SiteRequest, table: Table) -> int | None:
    """The seat whose view is asked for. None shows every hand."""
    return number(request.GET, "seat", 0, len(table.players) - 1) if request.GET.get("seat") else None


def _position(request: SiteRequest, table: Table, history: History) -> dict[str, Any]:
    move = number(request.GET, "move", 0, table.move_count)
    viewpoint, state = _viewpoint(request, table), history.state_at(move)
    players = tuple(player._replace(stand_in=False, away_since=0) for player in table.players)
    status = Game.Status.PLAYING if state.winner is None else table.status
    feed = [
        FeedEntry(step.number, event)
        for step in history.steps[max(0, move - FEED_LENGTH) : move]
        for event in step.events
    ]
    then = table._replace(
        state=state, status=status, players=players, turn_seconds=None, feed=tuple(feed[-FEED_LENGTH:])
    )
    regions = render_all(public_regions(then))
    bottom = viewpoint if viewpoint is not None else table.seat_of(request.user.pk) or 0
    seats = [
        seat._replace(view=seat_view(state, seat.number)) if viewpoint in (None, seat.number) else seat
        for seat in seating(regions, len(players), bottom)
    ]
    return {
        "move": move,
        "moves": table.move_count,
        "viewpoint": viewpoint,
        "regions": regions,
        "seats": seats,
        "names": [player.name for player in players],
    }
