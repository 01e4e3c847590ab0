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
from games.models import DeviceRequest, PlayerGroup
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
        if login := needs_an_account(request, group.invitation_path):
            return login
        member_id, user = number(request.POST, "member", 0, 2**62), user_or_new_guest(request)
        limit(request, "group_request")
        devices.ask(group.pk, invite, user, member_id)
        return redirect(request.path)
    if not (waiting := _waiting(request, group)):
        return redirect(group.invitation_path)
    organisers = group.members.filter(is_organiser=True).exclude(pk=waiting.member_id)
    context = {
        "name": str(waiting.member),
        "digits": waiting.digits,
        "organisers": [str(one) for one in organisers.select_related("user")],
        "back": group.invitation_path,
        "regions": render_all(_phase(waiting)),
    }
    return render(request, "games/groups/new_device.html", context)


@require_safe
def poll(request: SiteRequest, group_id: int, invite: str) -> HttpResponse:
    group = group_at(group_id)
    require_link(group, invite)
    return regions_response(_phase(_waiting(request, group)))


def _waiting(request: SiteRequest, group: PlayerGroup) -> DeviceRequest | None:
    return (
        devices.waiting_in(group).filter(user=request.user).first() if request.user.is_authenticated else None
    )


def _phase(waiting: DeviceRequest | None) -> Regions:
    return {"phase": region("phase", name=waiting.digits if waiting else "")}


@require_POST
def confirm(request: SiteRequest, group_id: int, member: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    limit(request, "device_digits")
    devices.confirm(group, me.user, member, re.sub(r"[^0-9]", "", fold(request.POST.get("digits", "")[:40])))
    messages.success(request, _("Done: their place, games and score are now on the new device."))
    return go_to(request, group.get_absolute_url())
