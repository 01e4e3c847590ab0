"""Where a TV's QR code leads, and the answer of a host or an organiser."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.requests import SiteRequest
from games import access
from games.access.displays import require_display
from games.access.groups import membership_of
from games.displays import join_requests, pairing
from games.displays.following import lobby_shown_by
from games.lobbies.state import load_lobby_and_table
from games.models import Display, JoinRequest
from games.models.place import Place
from games.screens.region import Regions, region, render_all

from .claims import known_names, tap_a_name
from .shortcuts import limit, name_form, named_user, needs_an_account, regions_response
from .table import offers_a_seat


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, token: str) -> HttpResponse:
    display = _display_at(token)
    answer, way_in = _standing(request, display)
    if way_in:
        return redirect(way_in)
    place = _place_shown(display)
    form = None if answer else name_form(request, place)
    if request.method == "POST":
        if login := needs_an_account(request, request.path):
            return login
        if not form or form.is_valid():
            user = named_user(request, form)
            limit(request, "group_request")
            join_requests.ask(display, user)
            return redirect(request.path)
    context = {
        "answer": answer,
        "guest_form": form,
        "known": [] if answer else known_names(request, place),
        "claim_url": reverse("claim_at_display", args=[token]),
        "regions": render_all(_phase(answer, way_in)),
    }
    return render(request, "games/displays/ask.html", context)


@require_safe
def poll(request: SiteRequest, token: str) -> HttpResponse:
    display = _display_at(token)
    if asked := join_requests.recent().filter(display=display, user=request.user.pk or 0).first():
        join_requests.call_admitters(asked)
    return regions_response(_phase(*_standing(request, display)))


@require_POST
def claim(request: SiteRequest, token: str) -> HttpResponse:
    return tap_a_name(request, _place_shown(_display_at(token)))


@require_POST
def answer(request: SiteRequest, pk: int) -> HttpResponse:
    """It comes from a notice, which the empty answer removes."""
    user = access.require_login(request.user)
    if asked := JoinRequest.objects.filter(pk=pk).select_related("display__group", "user").first():
        join_requests.answer(asked, user, admitted="refuse" not in request.POST)
    user.notices.filter(path=request.path).delete()
    return HttpResponse()


def _display_at(token: str) -> Display:
    return require_display(pairing.connected().filter(token=token, tournament=None).first())


def _place_shown(display: Display) -> Place:
    return display.group or lobby_shown_by(display) or display.place


def _standing(request: SiteRequest, display: Display) -> tuple[str, str]:
    """The answer that they have had, if they have asked, and where they may now go, if anywhere."""
    if not request.user.is_authenticated:
        return "", ""
    asked = join_requests.recent().filter(display=display, user=request.user).first()
    answer = asked.answer if asked else ""
    if lobby := lobby_shown_by(display):
        lobby_state, table = load_lobby_and_table(pk=lobby.pk)
        is_admitted = answer == JoinRequest.Answer.ADMITTED and not display.group
        if access.has_place(request.user.pk, lobby_state, table) or (
            is_admitted and offers_a_seat(lobby_state, table)
        ):
            return answer, lobby.get_absolute_url()
    if display.group and membership_of(request.user, display.group):
        return answer, display.group.get_absolute_url()
    return answer, ""


def _phase(answer: str, way_in: str) -> Regions:
    return {"phase": region("phase", name=f"{answer} {bool(way_in)}")}
