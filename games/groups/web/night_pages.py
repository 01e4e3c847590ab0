"""Planning a game night, answering it, and its calendar file."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.links import absolute_url
from accounts.requests import SiteRequest
from games.access.groups import require_may_change_night
from games.errors import Conflict
from games.groups import nights
from games.groups.forms import NightForm
from games.models import GameNight
from games.models.night import NIGHT_LASTS
from games.scheduling import calendar
from games.screens.summaries import GroupSummary
from games.views.shortcuts import calendar_response, group_of_member, limit


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: SiteRequest, group_id: int, night_id: int = 0) -> HttpResponse:
    """With no night, it proposes one."""
    group, me = group_of_member(request, group_id)
    night = group.nights.filter(pk=night_id, ended_at=None).first() if night_id else GameNight(group=group)
    if not night:  # it has begun or been cancelled since, as the group's page shows
        return redirect(group)
    if night_id:
        require_may_change_night(me.user, night)
    if night_id and "cancel" in request.POST:
        nights.cancel(group.pk, night_id, me.user, for_good=request.POST["cancel"] == "for_good")
        return redirect(group)
    form = NightForm(request.POST if request.method == "POST" else None, night, me.is_organiser)
    if form.is_valid():
        limit(request, "plan")
        try:
            if night_id:
                nights.change(group.pk, night_id, me.user, **form.cleaned_data)
            else:
                nights.propose(group.pk, me.user, **form.cleaned_data)
            return redirect(group)
        except Conflict as error:
            form.add_error(None, str(error.message))
    context = {
        "group": GroupSummary.of(group),
        "form": form,
        "starts_at": None if form.is_bound else night.starts_at,
        "is_planned": bool(night_id),
        "is_weekly": night.weekly,
    }
    return render(request, "groups/night.html", context)


@require_POST
def answer(request: SiteRequest, group_id: int, night_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    nights.answer(group.pk, night_id, me.user, is_coming=request.POST.get("coming") == "yes")
    return HttpResponse(status=204) if request.htmx else redirect(group)


@require_safe
def calendar_file(request: SiteRequest, group_id: int, night_id: int) -> HttpResponse:
    """The link of any week gives the series as it now stands."""
    group, _me = group_of_member(request, group_id)
    night = group.nights.filter(series=get_object_or_404(group.nights, pk=night_id).series).latest("pk")
    link, minutes = absolute_url(request, group.get_absolute_url()), NIGHT_LASTS.seconds // 60
    return calendar_response(
        calendar.calendar_file(night, night.series, minutes, link, night.is_cancelled, night.weekly)
    )
