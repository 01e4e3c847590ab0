"""A group's members and settings. Members may look, and organisers may change them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts.person_keys import person_with
from accounts.requests import SiteRequest
from games.access import require_may_name
from games.access.groups import require_organiser
from games.groups import organising
from games.groups.forms import GroupForm
from games.lobbies.forms import LobbyForm
from games.models import PlayerGroup
from games.screens.screen import shows
from games.screens.summaries import GroupSummary
from games.views.live import rendered
from games.views.shortcuts import go_to, group_of_member

from .members_screen import MembersScreen


@shows(MembersScreen)
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    initial = {"group_name": str(group), "call_link": group.call_link}
    form = GroupForm(request.POST if request.method == "POST" else None, initial=initial)
    if request.method == "POST":
        require_organiser(request.user, group)
        require_may_name(request.user)
    if form.is_valid():
        chosen = form.cleaned_data
        columns = {"group_name": "name", "call_link": "call_link"}
        organising.change(group.pk, me.user, **{columns[name]: chosen[name] for name in form.changed_data})
        return redirect(group)
    screen = MembersScreen(group_id)
    roster = screen.load()
    context = {
        "regions": rendered(request, screen, roster),
        "group": GroupSummary.of(group),
        "is_organiser": me.is_organiser,
        "is_last_member": len(roster.rows) == 1,
        "named_by": group.name_author if group.name and group.name_author_id != me.user_id else None,
        "code": group.code,
        "form": form,
    }
    return render(request, "groups/settings.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def usual_rules(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    require_organiser(request.user, group)
    form = LobbyForm(request.POST if request.method == "POST" else None, {}, group.usual_table())
    form.fields["size"].disabled = form.fields["title"].disabled = True
    if form.is_valid():
        options = form.lobby_options()
        organising.change(group.pk, me.user, **{name: options[name] for name in PlayerGroup.TABLE_OPTIONS})
        return redirect(group)
    context = {"form": form, "back": group.get_absolute_url(), "for_group": True}
    return render(request, "games/new_lobby.html", context)


@require_POST
def set_organiser(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    require_organiser(me.user, group)
    if person := person_with(request.POST.get("person", "")):
        organising.set_organiser(group.pk, me.user, person.pk, is_organiser="undo" not in request.POST)
    return go_to(request, reverse("group_settings", args=[group.pk]))


@require_POST
def replace_link(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    organising.replace_link(group.pk, me.user, request.POST.get("code", ""))
    messages.success(request, _("The group has a new link and code. Its members need not do anything."))
    return go_to(request, group.get_absolute_url())
