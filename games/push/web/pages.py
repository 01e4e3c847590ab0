"""Turning notifications on and off, the service worker, and the way in from a notification."""

from django.contrib.auth.decorators import login_required
from django.core import signing
from django.http import HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import sessions
from accounts.models import PushSubscription
from accounts.person_keys import person_with
from accounts.requests import LoggedInRequest, SiteRequest
from crazy8site.page_version import PACKAGE_DIR
from games import access
from games.errors import Malformed
from games.people import devices
from games.push.forms import SubscriptionForm
from games.push.outbox import LINK_SALT
from games.views.shortcuts import limit, number


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def page(request: LoggedInRequest) -> HttpResponse:
    user = request.user
    if request.method == "POST":
        _save_choices(request)
        return redirect("notifications")
    subscribed = set(user.push_subscriptions.values_list("session_key", flat=True))
    context = {
        "devices": [
            (one.pk, str(one), one.session_id == request.session.session_key)
            for one in devices.devices_of(user)
            if one.session_id in subscribed
        ],
        "groups": [
            (one.group_id, str(one.group), one.is_pushed_to)
            for one in user.group_memberships.select_related("group")
        ],
    }
    return render(request, "account/notifications.html", context)


def _save_choices(request: LoggedInRequest) -> None:
    """Each button changes one thing, so a stale page undoes nothing else."""
    user, data = request.user, request.POST
    is_on = "on" in data
    if "device" in data:
        device = user.devices.filter(pk=number(data, "device", 0, 2**62))
        user.push_subscriptions.filter(session_key__in=device.values("session")).delete()
    elif "group" in data:
        user.group_memberships.filter(group=number(data, "group", 0, 2**62)).update(is_pushed_to=is_on)
    else:
        user.called_to_public_games = is_on
        user.save(update_fields=["called_to_public_games"])


@require_POST
def subscribe(request: SiteRequest) -> HttpResponse:
    """With ``renew``, it only brings a subscription up to date, and so never turns one back on."""
    user, form = access.require_login(request.user), SubscriptionForm(request.POST)
    limit(request, "subscribe")
    if not form.is_valid():
        raise Malformed("subscription", str(next(iter(form.errors.values()))[0]))
    fields = form.cleaned_data | {
        "language": get_language(),
        "site_host": split_domain_port(request.get_host())[0],
    }
    session_key = sessions.this_device(request).session_id
    if "renew" in request.POST:
        user.push_subscriptions.filter(session_key=session_key).update(**fields)
    else:
        user.push_subscriptions.filter(endpoint=fields["endpoint"]).exclude(session_key=session_key).delete()
        PushSubscription.objects.update_or_create(session_key=session_key, defaults=fields | {"user": user})
    return HttpResponse(status=204)


@never_cache
@require_safe
def open_notification(request: SiteRequest) -> HttpResponse:
    """The link signs nobody in. It only picks, among those signed in on this device, whom it was for."""
    try:
        key, path = signing.loads(request.GET.get("link", ""), salt=LINK_SALT)
    except signing.BadSignature:
        return redirect("home")
    if (person := person_with(key)) and person in sessions.others_on_this_device(request).values():
        sessions.switch_to(request, person)
    return redirect(path)


@never_cache
@require_safe
def worker(request: SiteRequest) -> HttpResponse:
    """A worker's address sets its scope and must never change, so it is not served with the static files."""
    script = (PACKAGE_DIR / "static/js/worker.js").read_bytes()
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")
