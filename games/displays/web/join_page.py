"""Where a TV's QR code leads, and the answer of a host or an organiser."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.requests import SiteRequest
from games import access
from games.displays import join_requests
from games.models import JoinRequest
from games.people import notices
from games.people.web.claims import known_names, tap_a_name
from games.screens.screen import shows
from games.views.live import rendered, visit_of
from games.views.shortcuts import limit, name_form, named_user, needs_an_account

from .screens import JoinRequestScreen


@shows(JoinRequestScreen)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, token: str) -> HttpResponse:
    display = join_requests.display_at(token)
    screen = JoinRequestScreen.find(visit_of(request), token=token)
    regions = rendered(request, screen)
    answer, way_in = join_requests.standing(display, screen.user_id)
    if way_in:
        return redirect(way_in)
    place = join_requests.place_shown(display)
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
        "regions": regions,
    }
    return render(request, "displays/ask.html", context)


@require_POST
def claim(request: SiteRequest, token: str) -> HttpResponse:
    return tap_a_name(request, join_requests.place_shown(join_requests.display_at(token)))


@require_POST
def answer(request: SiteRequest, pk: int) -> HttpResponse:
    """It comes from a notice, which the empty answer removes."""
    user = access.require_login(request.user)
    admitted = "refuse" not in request.POST
    notices.withdraw(user=user, path=request.path)
    if asked := JoinRequest.objects.filter(pk=pk).select_related("display__group", "user").first():
        join_requests.answer(asked, user, admitted)
    elif admitted:
        raise join_requests.request_gone()
    return HttpResponse()
