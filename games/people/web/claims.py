"""Tapping one's own name on a new device, waiting to be vouched for, and the answers to that."""

import re
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import trigger_client_event

from accounts import sessions
from accounts.models import Notice, User
from accounts.person_keys import person_key, person_with
from accounts.requests import SiteRequest
from accounts.shared_links import parent_address
from accounts.text import fold
from games import access, places
from games.access.groups import require_link
from games.access.vouching import takes_claims
from games.errors import Conflict
from games.groups.state import group_with_id
from games.models import Claim
from games.models.place import Place
from games.people import notices, vouching
from games.screens.looks import Look, look_of
from games.screens.region import region, render_all
from games.screens.screen import shows
from games.views.live import rendered, visit_of
from games.views.shortcuts import go_to, limit, lobby_at, tournament_at

from .screens import ClaimScreen

BACK_KEY = "before the claim"  # in the session
VOUCHERS_NAMED = 6


class KnownName(NamedTuple):
    name: str
    look: Look
    key: str  # empty for someone with an account, who logs in instead


def known_names(
    request: SiteRequest, place: Place, people: list[places.Person] | None = None
) -> list[KnownName]:
    """For ``parts/is_that_you.html`` and ``parts/tap_your_name.html``."""
    people = people or (places.people_in(place) if takes_claims(place) else [])
    return [
        KnownName(one.name, look_of(one.user), person_key(one.user) if one.user.is_guest else "")
        for one in sorted(people, key=lambda one: fold(one.name))
        if one.user != request.user
    ]


@require_POST
def ask(
    request: SiteRequest, slug: str = "", group_id: int = 0, invite: str = "", event: str = ""
) -> HttpResponse:
    if not invite:
        return tap_a_name(request, lobby_at(slug) if slug else tournament_at(event))
    require_link(group := group_with_id(group_id), invite)
    return tap_a_name(request, group)


def tap_a_name(request: SiteRequest, place: Place) -> HttpResponse:
    """It is posted to an address just under the page that lists the names."""
    if not (person := person_with(request.POST.get("person", ""))) or person == request.user:
        raise Conflict("not_member", _("That person no longer has a place here."))
    if person in sessions.others_on_this_device(request).values():
        sessions.switch_to(request, person)
        return redirect(place)
    if own := Claim.objects.undoable().filter(person=request.user.pk or 0, newcomer=person).first():
        vouching.offer_undo(own)  # which would sign the new device out, so it is not done unasked
        return redirect(parent_address(request.path))
    claim = _claim_of(request)
    if not (claim and (claim.confirmed_at or (claim.person == person and claim.place == place))):
        limit(request, "claim")
        asked = vouching.ask(place, person, request.user.pk)
        _cancel(request)
        request.session.update({vouching.SESSION_KEY: asked.token, BACK_KEY: parent_address(request.path)})
    return redirect("claim")


@shows(ClaimScreen)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest) -> HttpResponse:
    """A POST takes the request back."""
    regions = rendered(request, ClaimScreen.find(visit_of(request)))
    back, claim = request.session.get(BACK_KEY, reverse("home")), _claim_of(request)
    if claim and claim.newcomer and claim.confirmed_at:
        return _collect(request, claim, claim.newcomer)
    if request.method == "POST" or vouching.SESSION_KEY not in request.session:
        _cancel(request)
        return redirect(back)
    context: dict[str, object] = {"back": back, "regions": regions}
    if claim:
        asked = [one.name for one in vouching.call_vouchers(claim)][:VOUCHERS_NAMED]
        context |= {
            "name": str(claim.person),
            "digits": claim.digits,
            "asked": asked,
            "first_voucher": str(claim.first_voucher or ""),
            "is_still_here": claim.person.is_here,
        }
    return render(request, "games/claim.html", context)


def _collect(request: SiteRequest, claim: Claim, newcomer: User) -> HttpResponse:
    """The token is spent only when the browser comes back as the newcomer, since an answer can be lost."""
    if request.user != newcomer:
        switch_and_say_so(request, newcomer)
        request.session[vouching.SESSION_KEY] = claim.token
        return redirect("claim")
    Claim.objects.filter(pk=claim.pk).update(digits="")
    del request.session[vouching.SESSION_KEY]
    return redirect(claim.place)


@require_POST
def answer(request: SiteRequest, token: str) -> HttpResponse:
    """It comes from a notice, and is answered with the notices that are left."""
    user = access.require_login(request.user)
    limit(request, "claim_answer")
    if "undo" in request.POST:
        return go_to(request, vouching.undo(token, user).get_absolute_url())
    if not Claim.objects.waiting().filter(token=token).exists():
        notices.withdraw(user=user, kind=Notice.Kind.NEW_DEVICE, path=request.path)
        return notices_answer(request, _("That request has been answered already, or has expired."))
    if "refuse" in request.POST:
        vouching.refuse(token, user)
        return notices_answer(request)
    digits = re.sub(r"[^0-9]", "", fold(request.POST.get("digits", "")[:40]))
    has_moved = vouching.confirm(token, user, digits)
    return notices_answer(
        request,
        _("Confirmed.")
        if has_moved
        else _("You are in a game with them, so someone else must confirm it too."),
    )


def notices_answer(request: SiteRequest, remark: str = "") -> HttpResponse:
    left = tuple(access.require_login(request.user).notices.select_related("sanction"))
    response = HttpResponse(render_all({"notices": region("notices", notices=left)})["notices"])
    return (
        trigger_client_event(response, "remark", {"text": remark, "target": "body"}) if remark else response
    )


def switch_and_say_so(request: SiteRequest, person: User) -> None:
    before = str(request.user) if request.user.is_authenticated and request.user != person else ""
    sessions.switch_to(request, person)
    if before:
        message = _("This device is now %(name)s’s. To switch back to %(other)s, tap the name at the top.")
        messages.info(request, message % {"name": person, "other": before})


def _claim_of(request: SiteRequest) -> Claim | None:
    return vouching.uncollected(request.session.get(vouching.SESSION_KEY, ""))


def _cancel(request: SiteRequest) -> None:
    if token := request.session.pop(vouching.SESSION_KEY, None):
        notices.delete_requests(Claim.objects.filter(token=token, confirmed_at=None))
