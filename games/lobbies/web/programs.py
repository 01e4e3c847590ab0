"""The page on which a host adds somebody's program."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.requests import SiteRequest
from games import access
from games.errors import RequestError
from games.lobbies import programs
from games.models import Lobby, Program
from games.views.shortcuts import lobby_at, number

PROGRAMS_SHOWN = 50


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, slug: str) -> HttpResponse:
    user, lobby = access.require_login(request.user), lobby_at(slug)
    access.require_host(user, lobby)
    if lobby.status != Lobby.Status.OPEN:
        return redirect(lobby)
    if request.method == "POST":
        try:
            programs.add(lobby.pk, user, number(request.POST, "program", 0, 2**62))
        except RequestError as error:
            messages.error(request, str(error.message))
        return redirect(lobby)
    free = Program.objects.online().exclude(memberships__lobby=lobby).order_by("-mu")
    own_first = [*free.filter(owner=user), *free.exclude(owner=user)[:PROGRAMS_SHOWN]]
    context = {
        "programs": [(one.pk, str(one), one.rating) for one in own_first],
        "back": lobby.get_absolute_url(),
    }
    return render(request, "games/add_program.html", context)
