"""A finished game, move by move."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.links import absolute_url
from accounts.requests import SiteRequest
from games import access
from games.analysis import Analysis
from games.engine import seat_view
from games.models import Game, Move
from games.narration.duration import minutes_to_play_on
from games.narration.events import shown_name
from games.play.table import FEED_LENGTH, FeedEntry, Table, TableEvent
from games.review.analysis import analysis_of, stored_analysis
from games.review.authorship import Authorship
from games.review.history import History, history_of
from games.review.story import Coaching, coaching_of, tell_swing
from games.screens import charts
from games.screens.region import render_all
from games.screens.summaries import LobbySummary
from games.screens.table import public_regions, seating
from games.solo.practice import can_play_on
from games.views.shortcuts import finished_game, number


@require_safe
def page(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = finished_game(request, slug)
    history = history_of(game, len(table.players), table.move_count)
    authorship, found = Authorship(history.steps, table.players), stored_analysis(game)
    rounds = [
        {"number": step.number, "event": event, "names": authorship.authors_at(step.number)}
        for step in history.steps
        for event in step.events
        if event.kind in ("new_round", "won")
    ]
    context = {
        "lobby": LobbySummary.of(game.lobby),
        "in_group": table.in_group and not game.lobby.adopted,
        "started_at": game.started_at,
        "status_name": table.status.label,
        "shared": table.shared,
        "rules": game.house_rules,
        "kind": table.kind,
        "rounds": rounds,
        "latecomers": authorship.latecomers,
        "copied_moves": authorship.copied_moves,
        "is_analysed": bool(found),  # if so the coach is in the page at once, and pushes nothing down
        "coaching": found and _coaching(request, table, found, history),
        "may_share": access.may_share(request.user.pk, table),
        "link": absolute_url(request, request.path),
    }
    return render(request, "games/review.html", context | _position(request, slug, table, history))


@require_safe
def step(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = finished_game(request, slug)
    history = history_of(game, len(table.players), table.move_count)
    return render(request, "games/parts/position.html", _position(request, slug, table, history))


@require_safe
def coach(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = finished_game(request, slug)
    _chosen_or_own_seat(request, table)  # refuses a wrong seat before any analysis is made
    history = history_of(game, len(table.players), table.move_count)
    context = {"slug": slug, "coaching": _coaching(request, table, analysis_of(game), history)}
    return render(request, "games/parts/coach.html", context)


def _coaching(request: SiteRequest, table: Table, found: Analysis, history: History) -> Coaching | None:
    seat = _chosen_or_own_seat(request, table)
    authorship = Authorship(history.steps, table.players)
    return None if seat is None else coaching_of(seat, found, history, authorship)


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
    authorship = Authorship(history.steps, table.players)
    context = {
        "players": players,
        "marks": marks,
        "moves": table.move_count,
        "round_labels": range(1, first_round + 1),
        "swings": [tell_swing(swing, history, authorship) for swing in found["swings"]],
    }
    return render(request, "games/parts/analysis.html", context)


def _viewpoint(request: SiteRequest, table: Table) -> int | None:
    """The seat whose view is asked for. None shows every hand."""
    return number(request.GET, "seat", 0, len(table.players) - 1) if request.GET.get("seat") else None


def _chosen_or_own_seat(request: SiteRequest, table: Table) -> int | None:
    viewpoint = _viewpoint(request, table)
    return table.seat_of(request.user.pk) if viewpoint is None else viewpoint


def _feed_up_to(move: int, history: History, authorship: Authorship) -> list[FeedEntry]:
    """A feed has one name for each seat, so it begins after a seat last changed hands."""
    feed: list[FeedEntry] = []
    names, was_timed_out = authorship.authors_at(move), False
    for step in history.steps[max(0, move - FEED_LENGTH) : move]:
        seat, is_timed_out = step.action.seat, step.by is Move.By.TIMEOUT
        if authorship.authors_at(step.number)[seat] != names[seat]:
            feed = []
            continue
        if is_timed_out and not was_timed_out:
            feed.append(FeedEntry(step.number, TableEvent("timed_out", seat)))
        was_timed_out = is_timed_out and step.state.turn == seat
        feed += [FeedEntry(step.number, event) for event in step.events]
    return feed


def _position(request: SiteRequest, slug: str, table: Table, history: History) -> dict[str, Any]:
    move = number(request.GET, "move", 0, table.move_count)
    viewpoint, state = _viewpoint(request, table), history.state_at(move)
    authorship = Authorship(history.steps, table.players)
    names = authorship.authors_at(move)
    players = tuple(
        player._replace(name=name, stand_in=False, away_since=0)
        for player, name in zip(table.players, names, strict=True)
    )
    status = Game.Status.PLAYING if state.winner is None else table.status
    feed = _feed_up_to(move, history, authorship)
    then = table._replace(
        state=state, status=status, players=players, turn_seconds=None, feed=tuple(feed[-FEED_LENGTH:])
    )
    regions = render_all(public_regions(then))
    bottom = _chosen_or_own_seat(request, table) or 0
    seats = [
        seat._replace(view=seat_view(state, seat.number)) if viewpoint in (None, seat.number) else seat
        for seat in seating(regions, len(players), bottom)
    ]
    return {
        "slug": slug,
        "move": move,
        "moves": table.move_count,
        "viewpoint": viewpoint,
        "regions": regions,
        "seats": seats,
        "names": [player.name for player in table.players],
        "can_play_on": can_play_on(table, move),
        "retry_minutes": minutes_to_play_on(state),
        "retry_name": None
        if bottom == table.seat_of(request.user.pk)
        else shown_name(table.players[bottom].name),
    }
