from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.links import absolute_url
from games.errors import Forbidden
from games.lobbies import seats

from .shortcuts import acting_user, lobby_at, needs_an_account, user_or_new_guest, watched_game


@require_safe
def players(request: HttpRequest, slug: str) -> HttpResponse:
    """The list in the table's menu."""
    game, table = watched_game(request, slug)
    hosting = request.user.is_authenticated and game.lobby.host_id == request.user.pk
    context = {
        "lobby": game.lobby,
        "players": table.players,
        "may_link": hosting and not (table.public or table.is_over),
    }
    return render(request, "games/parts/players.html", context)


@require_POST
def make_link(request: HttpRequest, slug: str, index: int) -> HttpResponse:
    link = seats.make_link(lobby_at(slug), acting_user(request), index)
    context = {"link": absolute_url(request, link.path), "seat": link.seat}
    return render(request, "games/parts/seat_link.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link spends nothing, since messaging apps open links to preview them."""
    link = seats.usable_links().select_related("seat__user", "seat__game__lobby").filter(token=token).first()
    if not link:
        raise Forbidden("used", _("This link has been used or has expired. Ask the host for another."))
    if request.method != "POST":
        return render(request, "games/seat_link.html", {"seat": link.seat})
    if login := needs_an_account(request, request.path):
        return login
    is_new = not request.user.is_authenticated
    seats.use_link(link, user_or_new_guest(request), keep_name=is_new)
    return redirect(link.seat.game)
