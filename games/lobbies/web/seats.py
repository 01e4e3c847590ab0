"""The list of players in a table's menu."""

from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.person_keys import person_key
from accounts.requests import SiteRequest
from games.views.shortcuts import watched_game


class OtherPlayer(NamedTuple):
    key: str
    name: str
    is_away: bool


@require_safe
def players(request: SiteRequest, slug: str) -> HttpResponse:
    game, table = watched_game(request, slug)
    users = User.objects.filter(seats__game=game).exclude(pk=request.user.pk or 0).in_bulk()
    others = [
        OtherPlayer(person_key(users[player.user_id]), player.name, player.away)
        for player in table.players
        if player.user_id in users
    ]
    return render(request, "games/parts/players.html", {"slug": slug, "others": others})
