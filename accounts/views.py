from typing import Any

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.cache import cache
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from .adapter import INVITATION_KEY
from .forms import LoginForm
from .models import Invitation
from .preferences import PreferencesForm
from .requests import LoggedInRequest
from .sessions import others_on_this_device
from .text import fold, tidy

SAME_SIGN_UP_WITHIN = 3600  # seconds


class SignupView(allauth_views.SignupView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.user.is_authenticated and not request.user.is_guest:
            return redirect("home")
        return super().dispatch(request, *args, **kwargs)

    def get_initial(self) -> dict[str, Any]:
        return {"username": getattr(self.request.user, "display_name", "")}  # a guest's

    def form_invalid(self, form: Any) -> Any:
        """If the answer to a sign-up was lost, that browser's next try logs in to the new account."""
        name, password = (self.request.POST.get(field, "") for field in ("username", "password1"))
        if cache.get(self._browsers_key()) == fold(tidy(name)):
            login = LoginForm({"login": name, "password": password}, request=self.request)
            if login.is_valid():
                return login.login(self.request, redirect_url=self.get_success_url())
        return super().form_invalid(form)

    def form_valid(self, form: Any) -> Any:
        try:
            response = super().form_valid(form)
        except IntegrityError:  # two people asked for the name at once
            form.add_error("username", _("That name is taken."))
            return self.form_invalid(form)
        if settings.CSRF_COOKIE_NAME in self.request.COOKIES:
            cache.set(self._browsers_key(), fold(form.cleaned_data["username"]), SAME_SIGN_UP_WITHIN)
        return response

    def _browsers_key(self) -> str:
        """Signing up changes the CSRF cookie, so only a browser that missed the answer has the same one."""
        cookie = self.request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        return "signed-up:" + salted_hmac("signed up", cookie, algorithm="sha256").hexdigest()


def email(request: HttpRequest) -> Any:
    """A guest gives an address by signing up."""
    if request.user.is_authenticated and request.user.is_guest:
        return redirect("account_signup")
    return allauth_views.email(request)


def reset_password(request: HttpRequest) -> Any:
    if settings.MAIL_CONFIGURED:
        return allauth_views.password_reset(request)
    return render(request, "account/password_reset_without_mail.html")


@require_safe
def accept_invitation(request: HttpRequest, token: str) -> HttpResponse:
    if not Invitation.objects.filter(token=token, uses_left__gt=0).exists():
        raise Http404
    request.session[INVITATION_KEY] = token
    return redirect("account_signup")


@require_safe
@login_required
def account(request: LoggedInRequest) -> HttpResponse:
    user = request.user
    context: dict[str, object] = {
        "preferences": PreferencesForm(instance=user),
        "blocks": user.blocks.select_related("blocked"),
    }
    context["others"] = others_on_this_device(request).values()
    return render(request, "account/home.html", context)


@require_POST
@login_required
def dismiss_notice(request: LoggedInRequest, pk: int) -> HttpResponse:
    request.user.notices.filter(pk=pk).delete()
    return HttpResponse()
