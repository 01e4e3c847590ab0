"""The pages that a link in a mail opens: confirming an address, and choosing a new password.

The link alone says whose account it is for, so it works in any browser and leaves whoever is logged in
there as they were. allauth's own views log that person out, which a guest could never undo.
"""

from allauth.account.adapter import get_adapter
from allauth.account.forms import UserTokenForm
from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from .confirmation_keys import address_to_confirm
from .forms import ChoosePasswordForm

DOUBLE_TAP_SECONDS = 60


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def confirm_email(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link confirms nothing, since mail services open links to scan them."""
    address = address_to_confirm(key)
    if request.method != "POST":
        return render(request, "account/email_confirm.html", {"address": address})
    if address and not address.verified:
        get_adapter().confirm_email(request, address)
    return redirect(request.path)


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@rate_limit(action="reset_password_from_key")  # type: ignore[untyped-decorator]
def choose_password(request: HttpRequest, uidb36: str, key: str) -> HttpResponse:
    """A new password spends the link. The same form sent again just after gets the same answer."""
    submission = salted_hmac("choose_password", f"{request.path} {request.POST.get('password1')}").hexdigest()
    link = UserTokenForm({"uidb36": uidb36, "key": key})
    if not link.is_valid():
        if cache.get(submission):
            return redirect("account_reset_password_from_key_done")
        return render(request, "account/password_reset_expired.html")

    owner = link.reset_user
    form = ChoosePasswordForm(request.POST if request.method == "POST" else None, user=owner)
    if not form.is_valid():
        return render(request, "account/password_reset_from_key.html", {"form": form, "owner": owner})

    is_own_account = request.user == owner  # asked first, as the new password ends the owner's sessions
    cache.set(submission, True, DOUBLE_TAP_SECONDS)
    form.save()
    if not is_own_account:
        return redirect("account_reset_password_from_key_done")
    update_session_auth_hash(request, owner)
    messages.success(request, _("Your password is changed."))
    return redirect("account")
