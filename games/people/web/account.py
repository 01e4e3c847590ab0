"""The account pages that affect a person's tables: logging in as a guest, logging out, and renaming."""

from typing import Any

from allauth.account import views as allauth_views
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts import sessions
from accounts.forms import DisplayNameForm
from accounts.models import User
from accounts.requests import LoggedInRequest
from games import access
from games.errors import Conflict
from games.people import holdings, names
from games.views.shortcuts import limit


class LoginView(allauth_views.LoginView):  # type: ignore[misc]
    """A device may be shared, so whoever logs in over a guest is asked whether they are that guest."""

    def guest(self) -> User | None:
        user = self.request.user
        return User.objects.get(pk=user.pk) if user.is_authenticated and user.is_guest else None

    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(*args, **kwargs)
        if (guest := self.guest()) and holdings.has_anything_to_keep(guest):
            form.fields["is_guest"] = forms.ChoiceField(
                label=_("“%(name)s” has been playing on this device. Is that you?") % {"name": guest},
                choices=[
                    ("yes", _("Yes: add those games to my account")),
                    ("no", _("No: give the device back to them when I log out")),
                ],
                widget=forms.RadioSelect,
            )
        return form

    def form_valid(self, form: Any) -> Any:
        guest, answer = self.guest(), form.cleaned_data.get("is_guest")
        if answer:
            sessions.set_aside(self.request)
        response = super().form_valid(form)
        if guest and answer == "yes" and self.request.user.pk != guest.pk:
            try:
                holdings.merge(guest, User.objects.get(pk=self.request.user.pk))
                messages.success(self.request, _("Your games as a guest are now in your account."))
            except Conflict as error:
                messages.error(self.request, str(error.message))
        return response


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def rename(request: LoggedInRequest) -> HttpResponse:
    access.require_may_rename(request.user)
    back = request.GET.get("next", "")
    back = (
        back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else reverse("account")
    )
    form = DisplayNameForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        limit(request, "rename")
        names.rename(request.user, form.cleaned_data["display_name"])
        return redirect(back)
    return render(request, "account/rename.html", {"form": form, "back": back})
