"""What a page asks for when it has no socket, and a screen's regions for the page itself."""

import time
from dataclasses import dataclass
from typing import Any, TypeVar

from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from accounts.requests import SiteRequest
from games.access import Viewer
from games.errors import NotFound
from games.lobbies import presence
from games.screens.poll_tags import PollTag
from games.screens.region import Regions, render_all
from games.screens.screen import Facts, Screen, Visit, WholePageScreen, notices_region, screen_at, shows

State = TypeVar("State")


@require_safe
def poll(request: SiteRequest, address: str) -> HttpResponse:
    read_at = time.time()  # before reading, so that a change made meanwhile is newer
    screen = screen_at(f"/{address}", visit_of(request))
    state = screen.load()
    if request.user.pk and (lobby_id := screen.attended_lobby(state, request.user.pk)):
        presence.mark_seen_by_poll(lobby_id, request.user.pk)
    return regions_response(regions_for(request, screen, state), screen.poll_tag(state, read_at))


@dataclass(frozen=True)
class NoticesScreen(WholePageScreen):
    """For every page that has no screen of its own. All screens show notices, and this shows nothing else."""

    refreshed_every = 0

    def load(self) -> Facts:
        return Facts((), ())

    def regions(self, state: Facts, viewer: Viewer) -> Regions:
        return {}


@shows(NoticesScreen)
@require_safe
def no_page(request: SiteRequest) -> HttpResponse:
    """The live address of every page that has no screen of its own."""
    return redirect("home")


def visit_of(request: SiteRequest) -> Visit:
    return Visit(Viewer.of(request.user), request.session)


def load(screen: Screen[State]) -> State:
    try:
        return screen.load()
    except NotFound:
        raise Http404 from None


def regions_for(request: SiteRequest, screen: Screen[State], state: State) -> Regions:
    """All that a socket would be sent."""
    regions, user = screen.regions(state, Viewer.of(request.user)), request.user
    if user.is_authenticated:
        regions |= screen.own_regions([user.pk]).get(user.pk, {})
        if screen.shows_notices:
            regions["notices"] = notices_region(
                user.notices.select_related("sanction"), screen.tells_of(state)
            )
    return regions


def rendered(request: SiteRequest, screen: Screen[Any], state: Any = None) -> dict[str, Any]:
    """A page's ``regions``. Pass the state if the view has read it already.

    Read it before whatever else the page shows. A change in between then makes the page be fetched again.
    """
    return render_all(regions_for(request, screen, load(screen) if state is None else state))


def regions_response(regions: Regions, tag: PollTag | None = None) -> HttpResponse:
    """The page puts each region in its place, so htmx swaps nothing."""
    headers = {"Cache-Control": "no-store", "HX-Reswap": "none", **({"X-Poll-Tag": str(tag)} if tag else {})}
    return HttpResponse("".join(render_all(regions).values()), headers=headers)
