"""Taking a seat in a position of a finished game."""

from django.contrib import messages
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.requests import SiteRequest
from games.models import Move
from games.review.analysis import stored_analysis
from games.review.history import history_of
from games.review.story import notes_for
from games.solo import practice
from games.views.shortcuts import finished_game, go_to, limit, needs_an_account, number, user_or_new_guest


@require_POST
def retry(request: SiteRequest, slug: str) -> HttpResponse:
    """With no ``move``, it starts where this game's players did: at the deal, or after the copied moves."""
    game, table = finished_game(request, slug)
    if login := needs_an_account(request, reverse("review", args=[slug])):
        return login
    moves = number(request.POST, "move", game.moves.filter(by=Move.By.COPIED).count(), table.move_count)
    seat = number(request.POST, "seat", table.seat_of(request.user.pk) or 0, len(table.players) - 1)
    practice.require_can_play_on(table, moves)  # before a guest is made for nothing
    user = user_or_new_guest(request)
    limit(request, "new_lobby")
    opened = practice.open_practice(user, game, table, moves, seat)
    if analysis := stored_analysis(game):
        notes = notes_for(seat, analysis, history_of(game, len(table.players), table.move_count))
        if note := next((one for one in notes if one.step == moves), None):
            messages.info(request, render_to_string("games/parts/note.html", {"note": note}), "advice")
    return go_to(request, opened.get_absolute_url())
