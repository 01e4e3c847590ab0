from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.forms import DeleteAccountForm
from accounts.requests import LoggedInRequest, SiteRequest
from games import access
from games.people import holdings
from games.people.retention import DAYS_KEPT
from games.views.shortcuts import limit


@require_safe
def privacy(request: SiteRequest) -> HttpResponse:
    return render(request, "games/privacy.html", {"days": DAYS_KEPT})


@require_POST
def download(request: SiteRequest) -> HttpResponse:
    user = access.require_login(request.user)
    limit(request, "download_data")
    headers = {"Content-Disposition": 'attachment; filename="crazy8-my-data.json"'}
    return JsonResponse(holdings.export(user), headers=headers, json_dumps_params={"ensure_ascii": False})


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def delete(request: LoggedInRequest) -> HttpResponse:
    user = request.user
    limit(request, "reauthenticate")
    form = DeleteAccountForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        holdings.delete(user)
        logout(request)
        messages.success(request, _("Your account has been deleted."))
        return redirect("home")
    return render(request, "account/delete.html", {"form": form})
