"""A person's devices: adding one, signing one out, and switching between the people who share one."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts import sessions
from accounts.models import Device
from accounts.person_keys import person_with
from accounts.requests import LoggedInRequest, SiteRequest
from accounts.user_agents import device_name
from games.errors import Conflict
from games.people import devices, holdings
from games.screens.screen import shows
from games.views.live import rendered, visit_of
from games.views.shortcuts import address_to_type, invitation, limit, lobby_at, number

from .claims import switch_and_say_so
from .screens import DeviceCodeScreen


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def page(request: LoggedInRequest) -> HttpResponse:
    if request.method != "POST":
        context = {
            "devices": [
                (one.pk, str(one), one.used_at, one.session_id == request.session.session_key)
                for one in devices.devices_of(request.user)
            ],
            "others": sessions.others_on_this_device(request).values(),
        }
        return render(request, "account/devices.html", context)
    if "sign_out" in request.POST:
        devices.sign_out(request.user, number(request.POST, "sign_out", 0, 2**62))
        return redirect("devices")
    return redirect("device_code", devices.make_code(sessions.this_device(request)))


@shows(DeviceCodeScreen)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def code_page(request: SiteRequest, code: str) -> HttpResponse:
    """The device that made the code shows it at the link's own address, so "Open in Safari" carries it over.

    Opening the link spends nothing, since messaging apps open links to preview them.
    """
    if maker := Device.objects.filter(code=code, session=request.session.session_key or "").first():
        regions = rendered(request, DeviceCodeScreen.find(visit_of(request), code=code))
        if not devices.owner_of(code):
            if maker.code_ends_at:
                messages.info(request, _("That code has expired. You can make another."))
            return redirect("devices")
        context = {
            **invitation(request, request.path),
            "code": f"{code[:3]} {code[3:6]} {code[6:]}",
            "address": address_to_type(request, reverse("join_by_code")),
            "regions": regions,
        }
        return render(request, "account/device_code.html", context)
    if request.method == "POST":
        limit(request, "table_code")
        if owner := devices.spend_code(code, device_name(request)):
            if owner.claims_granted.filter(person=request.user.pk or 0).exists():
                sessions.switch_to(request, owner)
                messages.info(
                    request, _("Both devices are now you. To keep your other games and groups, merge below.")
                )
                return redirect("devices")
            switch_and_say_so(request, owner)
            return redirect("home")
    if request.user.is_authenticated and request.user.devices.filter(code=code).exists():
        return redirect("home")  # the link stays in the chat that it came in
    if owner := devices.owner_of(code):
        return render(request, "account/device_link.html", {"name": str(owner)})
    return lapsed_link(request)


def lapsed_link(request: SiteRequest, token: str = "") -> HttpResponse:
    """Also for the links back to a seat or an entry, which earlier releases made."""
    return render(request, "account/lapsed_link.html", status=410)


@require_POST
@login_required
def switch(request: LoggedInRequest) -> HttpResponse:
    """Give the device to someone else who has used it, or with ``merge``, take them to be the same person."""
    other = person_with(request.POST.get("person", ""))
    then = lobby_at(request.POST["table"]).get_absolute_url() if "table" in request.POST else "home"
    if other == request.user:  # a second tap
        return redirect(then)
    if not other or other not in sessions.others_on_this_device(request).values():
        raise Conflict("signed_out", _("That person is no longer signed in on this device."))
    if "merge" in request.POST and other.is_guest:
        devices.require_could_be_one_person(other, request.user)
        holdings.merge(other, request.user)
        messages.success(request, _("Those games and groups are now yours."))
    else:
        sessions.switch_to(request, other)
    return redirect(then)
