"""Saving preferences. It is here, and not in ``accounts``, because a new avatar shows at running tables."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.preferences import PreferencesForm
from accounts.requests import LoggedInRequest
from games.people import names


@require_POST
@login_required
def save(request: LoggedInRequest) -> HttpResponse:
    """htmx names the field that changed. Without scripts, the whole form is saved."""
    form = PreferencesForm(request.POST, instance=request.user, only=request.htmx.trigger_name)
    if not form.is_valid():
        return HttpResponse(form.errors.as_text(), status=400, content_type="text/plain; charset=utf-8")
    form.instance.save(update_fields=list(form.fields))
    if {"avatar", "colour"} & set(form.changed_data):
        names.show_new_name(request.user)
    if request.htmx:
        return HttpResponse(status=204)
    messages.success(request, _("Preferences saved."))
    return redirect("account")
