"""A guest asks for their place in a group on a new device, and an organiser confirms it."""

import re

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.requests import SiteRequest
from accounts.text import fold
from games.access.groups import require_link
from games.groups import devices
from games.groups.state import members_of
from games.models import DeviceRequest, PlayerGroup
from games.screens.looks import Look, look_of
from games.screens.region import Regions, region, render_all

from .shortcuts import (
    go_to,
    group_at,
    group_of_member,
    limit,
    needs_an_account,
    number,
    regions_response,
    user_or_new_guest,
)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, group_id: int, invite: str) -> HttpResponse:
    group = group_at(group_id)
    require_link(group, invite)
    if request.method == "POST":
        return tap_a_name(request, group)
    return digits_page(request, group) or redirect(group.invitation_path)


def guests_of(group: PlayerGroup) -> list[tuple[int, str, Look]]:
    """The names that can be tapped."""
    members, names = members_of(group)
    return [(one.pk, names[one.user_id], look_of(one.user)) for one in members if one.user.is_guest]


def tap_a_name(request: SiteRequest, group: PlayerGroup) -> HttpResponse:
    """With no name, it takes the request back."""
    if login := needs_an_account(request, request.path):
        return login
    if member_id := number(request.POST, "member", 0, 2**62):
        user = user_or_new_guest(request)
        limit(request, "group_request")
        devices.ask(group.pk, group.invite, user, member_id)
    elif request.user.is_authenticated:
        devices.cancel(group, request.user)
    return redirect(request.path)


def digits_page(request: SiteRequest, group: PlayerGroup) -> HttpResponse | None:
    """None unless this browser is waiting for an organiser."""
    if not (waiting := waiting_request(request, group)):
        return None
    organisers = group.members.filter(is_organiser=True).exclude(pk=waiting.member_id)
    context = {
        "name": str(waiting.member),
        "digits": waiting.digits,
        "organisers": [str(one) for one in organisers.select_related("user")],
        "regions": render_all(digits_phase(waiting)),
    }
    return render(request, "games/groups/new_device.html", context)


@require_safe
def poll(request: SiteRequest, group_id: int, invite: str) -> HttpResponse:
    group = group_at(group_id)
    require_link(group, invite)
    return regions_response(digits_phase(waiting_request(request, group)))


def waiting_request(request: SiteRequest, group: PlayerGroup) -> DeviceRequest | None:
    return (
        devices.waiting_in(group).filter(user=request.user).first() if request.user.is_authenticated else None
    )


def digits_phase(waiting: DeviceRequest | None) -> Regions:
    return {"phase": region("phase", name=waiting.digits if waiting else "")}


@require_POST
def confirm(request: SiteRequest, group_id: int, member: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    limit(request, "device_digits")
    devices.confirm(group, me.user, member, re.sub(r"[^0-9]", "", fold(request.POST.get("digits", "")[:40])))
    messages.success(request, _("Done: their place, games and score are now on the new device."))
    return go_to(request, group.get_absolute_url())
