"""The page on which an account makes its bots."""

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.links import absolute_url
from accounts.names import clean_display_name
from accounts.requests import LoggedInRequest
from games.errors import Conflict
from games.models.program import token_digest
from games.people import programs
from games.views.shortcuts import limit, number

# Carries a new token over the redirect. Were it shown in answer to the form, a reload would replace it.
TOKEN_COOKIE = "new_token"


class ProgramForm(forms.Form):
    name = forms.CharField(label=_("The bot’s name"), max_length=200)

    def clean_name(self) -> str:
        return clean_display_name(self.cleaned_data["name"], is_bot=True)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def page(request: LoggedInRequest) -> HttpResponse:
    own, data = request.user.programs.order_by("pk"), request.POST
    form = ProgramForm(data if "name" in data else None)
    if form.is_valid():
        limit(request, "rename")
        try:
            return _showing(request, programs.create(request.user, form.cleaned_data["name"]))
        except Conflict as error:
            form.add_error("name", str(error.message))
    elif program := own.filter(pk=number(data, "new_token", 0, 2**62)).first():
        return _showing(request, programs.replace_token(program))
    elif "delete" in data:
        for program in own.filter(pk=number(data, "delete", 0, 2**62)):
            programs.delete(program)
        return redirect("programs")
    token = request.COOKIES.get(TOKEN_COOKIE, "")
    context = {
        "form": form,
        "programs": own,
        "has_room": len(own) < programs.PROGRAMS_AN_ACCOUNT,
        "renewed": next((one for one in own if one.token_digest == token_digest(token)), None),
        "token": token,
        "site_url": absolute_url(request, "/").rstrip("/"),
    }
    response = render(request, "account/programs.html", context)
    response.delete_cookie(TOKEN_COOKIE, path=request.path)
    return response


def _showing(request: LoggedInRequest, token: str) -> HttpResponse:
    response, secure = redirect("programs"), settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        TOKEN_COOKIE, token, 60, path=request.path, secure=secure, httponly=True, samesite="Lax"
    )
    return response
