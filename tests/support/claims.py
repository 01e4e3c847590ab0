"""Tapping a name on a new device, and answering for it, through the pages."""

import html
import re

from django.contrib.auth import get_user

from games.models import Claim
from tests.support.cast import HTMX, browser, leave_the_site


def link_to(place):
    return getattr(place, "invitation_path", None) or place.get_absolute_url()


def tap(link, name, device=None):
    """Returns the browser, now waiting, and its claim."""
    device = device or browser()
    form = device.get(link).text.partition('id="tap-your-name"')[2].partition("</details>")[0]
    keys = {
        html.unescape(shown): key
        for key, shown in re.findall(r'value="(\d+:.*?)".*?>([^<]*)</bdi>', form, re.DOTALL)
    }
    page = device.post(re.search(r'action="(.*?)"', form)[1], {"person": keys[name]}, follow=True)
    claim = Claim.objects.get(token=device.session["claim"])
    assert f">{claim.digits}<" in page.text
    return device, claim


def answer(voucher, claim, **form):
    return browser(voucher).post(claim.path, form or {"digits": claim.digits}, headers=HTMX)


def arrive(device):
    """Whom the waiting page makes of this browser."""
    device.get("/claim/", follow=True)
    return get_user(device)


def vouched_for(place, guest, *vouchers, device=None):
    """Returns the new browser and its user."""
    leave_the_site(guest)
    device, claim = tap(link_to(place), str(guest), device)
    for voucher in vouchers:
        assert (reply := answer(voucher, claim)).status_code == 200, reply.text
    assert Claim.objects.get(pk=claim.pk).confirmed_at
    return device, arrive(device)


def take_back(person):
    """The button on the old device's notice."""
    return browser(person).post(person.notices.get(kind="place_moved").path, {"undo": 1}, headers=HTMX)
