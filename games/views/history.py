"""My games, and a game's log, outcome and record."""

from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.requests import LoggedInRequest, SiteRequest
from games import access
from games.engine import Event
from games.models import Game, Move, Seat
from games.play import storage
from games.play.table import Table
from games.review.history import LoggedStep, history_of
from games.review.sharing import set_shared
from games.screens.summaries import LobbySummary, PlayedGame, SeatSummary

from .shortcuts import finished_game, number, watched_game

GAMES_A_PAGE, MOVES_A_PAGE = 20, 200


class LogLine(NamedTuple):
    number: int
    by: Move.By
    events: tuple[Event, ...]


def games_of(user: User) -> QuerySet[Seat]:
    """A user's seats, newest first, with all that a list of games shows."""
    everyone = Prefetch("game__seats", Seat.objects.select_related("user"))
    return (
        user.seats.select_related("game__lobby")
        .defer("game__snapshot")
        .prefetch_related(everyone)
        .order_by("-game")
    )


@require_safe
@login_required
def my_games(request: LoggedInRequest) -> HttpResponse:
    # Paged by position, not by number, so that no page has to count or skip the others.
    mine = games_of(request.user)
    if before := number(request.GET, "before", 0, 2**62):
        mine = mine.filter(game__lt=before)
    page = list(mine[: GAMES_A_PAGE + 1])
    older = page[GAMES_A_PAGE - 1].game_id if len(page) > GAMES_A_PAGE else None
    played = [PlayedGame.of(seat) for seat in page[:GAMES_A_PAGE]]
    return render(request, "games/my_games.html", {"played": played, "older": older, "paged": before})


@require_safe
def log(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = watched_game(request, slug)
    return _log_page(request, game, table, LobbySummary.of(game.lobby))


@require_safe
def log_for_moderators(request: SiteRequest, pk: int) -> HttpResponse:
    """The same page, found by the game's number, and with no link that holds the table's address."""
    access.require_moderator(access.require_login(request.user))
    game = get_object_or_404(Game.objects.defer("snapshot"), pk=pk)
    return _log_page(request, game, storage.load(game.pk), None)


def _log_page(request: SiteRequest, game: Game, table: Table, lobby: LobbySummary | None) -> HttpResponse:
    history = history_of(game, len(table.players), table.move_count)
    seat, kind = request.GET.get("seat", ""), request.GET.get("kind", "")
    lines = [
        LogLine(step.number, step.by, step.events)
        for step in history.steps
        if seat in ("", str(step.action.seat))
        and (kind in ("", step.action.do) or (kind == "announce" and _announces(step)))
    ]
    context = {
        "lobby": lobby,
        "has_review": lobby and table.is_over,
        "names": [player.name for player in table.players],
        "first_card": history.start.pile[-1],
        "page": Paginator(lines, MOVES_A_PAGE).get_page(request.GET.get("page")),
        "seat": seat,
        "kind": kind,
        "kinds": Move.Verbs.choices,
    }
    return render(request, "games/log.html", context)


def _announces(step: LoggedStep) -> bool:
    return any(event.kind == "announced" for event in step.events)


@require_safe
def outcome(request: SiteRequest, slug: str) -> HttpResponse:
    """The ratings and the proof of the deal, under the standings."""
    game, table = finished_game(request, slug)
    seated = list(game.seats.select_related("user"))
    proof = storage.proof_of(game, seated)
    context = {
        "slug": slug,
        "rated": [SeatSummary.of(seat) for seat in seated if seat.rating is not None],
        "proof": proof,  # no longer a secret, now that the game is over
        "my_seat": table.seat_of(request.user.pk),
    }
    return render(request, "games/parts/outcome.html", context)


@require_safe
def record(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = finished_game(request, slug)
    data = storage.record_of(game).as_json()
    for move, step in zip(
        data["moves"], history_of(game, len(table.players), table.move_count).steps, strict=True
    ):
        if step.by in (Move.By.STAND_IN, Move.By.TIMEOUT):
            move["by"] = step.by
    headers = {"Content-Disposition": f'attachment; filename="crazy8-{slug}.json"'}
    return JsonResponse(
        {**data, "ended": table.status}, headers=headers, json_dumps_params={"ensure_ascii": False}
    )


@require_POST
def share(request: SiteRequest, slug: str) -> HttpResponse:
    game, _table = finished_game(request, slug)
    set_shared(game.pk, access.require_login(request.user), shared="undo" not in request.POST)
    return redirect("review", slug)
