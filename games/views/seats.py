import time
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.links import absolute_url
from accounts.requests import SiteRequest
from games import access
from games.lobbies import seat_changes

from .shortcuts import lobby_at, needs_an_account, user_or_new_guest, watched_game


class OtherPlayer(NamedTuple):
    seat: int
    user_id: int
    name: str
    is_away: bool
    may_link: bool


@require_safe
def players(request: SiteRequest, slug: str) -> HttpResponse:
    """The list in the table's menu."""
    _game, table = watched_game(request, slug)
    others = [
        OtherPlayer(
            seat,
            player.user_id,
            player.name,
            player.away,
            access.may_link_seat(request.user.pk, table, seat, time.time()),
        )
        for seat, player in enumerate(table.players)
        if player.user_id and player.user_id != request.user.pk
    ]
    return render(request, "games/parts/players.html", {"slug": slug, "others": others})


@require_POST
def make_link(request: SiteRequest, slug: str, index: int) -> HttpResponse:
    link = seat_changes.make_link(lobby_at(slug), access.require_login(request.user), index)
    context = {"link": absolute_url(request, link.path), "name": str(link.seat)}
    return render(request, "games/parts/seat_link.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def use_link(request: SiteRequest, token: str) -> HttpResponse:
    """Opening the link spends nothing, since messaging apps open links to preview them."""
    if table_path := request.session.get(f"seat link {token}"):  # it stays in the message that it came in
        return redirect(table_path)
    usable = seat_changes.usable_links().select_related("seat__user", "seat__game__lobby")
    link = access.require_seat_link(usable.filter(token=token).first())
    if request.method != "POST":
        return render(request, "games/seat_link.html", {"name": str(link.seat)})
    if login := needs_an_account(request, request.path):
        return login
    is_new = not request.user.is_authenticated
    seat_changes.use_link(link, user_or_new_guest(request), keep_name=is_new)
    request.session[f"seat link {token}"] = link.seat.game.get_absolute_url()
    return redirect(link.seat.game)


@require_POST
def take_back(request: SiteRequest, slug: str) -> HttpResponse:
    lobby = lobby_at(slug)
    seat_changes.take_seat_back(lobby.pk, access.require_login(request.user))
    return redirect(lobby)
