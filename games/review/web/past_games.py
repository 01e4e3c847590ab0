"""My games, and a game's log and record."""

from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.requests import LoggedInRequest, SiteRequest
from games import access
from games.engine import Event
from games.engine.state import MAX_MOVES
from games.models import Game, Move, Seat
from games.play import storage
from games.play.table import Table
from games.review.authorship import Authorship
from games.review.history import LoggedStep, history_of
from games.review.records import marked_record
from games.review.sharing import set_shared
from games.screens.summaries import LobbySummary, PlayedGame
from games.views.shortcuts import finished_game, number, watched_game

GAMES_A_PAGE, MOVES_A_PAGE = 20, 200


class LogLine(NamedTuple):
    number: int
    by: Move.By
    events: tuple[Event, ...]
    names: list[str]
    sat_down: list[str]  # whoever took over from a bot after this move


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
    table = storage.load(game.pk)
    access.require_may_review(request.user, table)
    return _log_page(request, game, table, None)


def _log_page(request: SiteRequest, game: Game, table: Table, lobby: LobbySummary | None) -> HttpResponse:
    history = history_of(game, len(table.players), table.move_count)
    authorship = Authorship(history.steps, table.players)
    seat, kind = request.GET.get("seat", ""), request.GET.get("kind", "")
    lines = [
        LogLine(
            step.number,
            step.by,
            step.events,
            authorship.names_at(step.number),
            [one.name for one in authorship.latecomers if one.after_move == step.number],
        )
        for step in history.steps
        if seat in ("", str(step.action.seat))
        and (kind in ("", step.action.do) or (kind == "announce" and _announces(step)))
    ]
    context = {
        "lobby": lobby,
        "has_table": lobby and table.kind is not Game.Kind.EXPERT,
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
def record(request: SiteRequest, slug: str) -> HttpResponse:
    game, _table = finished_game(request, slug)
    headers = {"Content-Disposition": f'attachment; filename="crazy8-{slug}.json"'}
    return JsonResponse(marked_record(game), headers=headers, json_dumps_params={"ensure_ascii": False})


@require_POST
def share(request: SiteRequest, slug: str) -> HttpResponse:
    game, _table = finished_game(request, slug)
    set_shared(game.pk, access.require_login(request.user), shared="undo" not in request.POST)
    position = {
        name: number(request.POST, name, 0, MAX_MOVES) for name in ("move", "seat") if request.POST.get(name)
    }
    return redirect(reverse("review", args=[slug], query=position))
