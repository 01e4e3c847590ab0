"""Making a group, and its page, for members and for whoever comes with its link."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.models import BlockedWord
from accounts.requests import SiteRequest
from games import access
from games.access import require_may_name
from games.access.groups import require_link
from games.groups import membership, tables
from games.groups.forms import NewGroupForm
from games.groups.scoreboard import scoreboard_of
from games.groups.state import GroupState, group_with_id, members_of
from games.models import GroupMember, PlayerGroup
from games.narration.duration import estimated_minutes
from games.people.web.claims import known_names
from games.places import people_among
from games.screens.screen import shows
from games.screens.summaries import GroupSummary
from games.views.live import rendered
from games.views.shortcuts import (
    go_to,
    group_of_member,
    invitation,
    limit,
    lobby_at,
    name_form,
    named_user,
    needs_an_account,
)

from .screen import GroupScreen

LONGEST_NAME = 40


@require_http_methods(["GET", "HEAD", "POST"])
def create(request: SiteRequest) -> HttpResponse:
    if login := needs_an_account(request, request.path):
        return login
    require_may_name(request.user)
    form, guest_form = NewGroupForm(request.POST if request.method == "POST" else None), name_form(request)
    if all([form.is_valid(), not guest_form or guest_form.is_valid()]):
        user = named_user(request, guest_form)
        limit(request, "new_group")
        return redirect(membership.create(user, form.cleaned_data["group_name"]).invitation_path)
    return render(request, "groups/new.html", {"form": form, "guest_form": guest_form})


@require_POST
def adopt(request: SiteRequest, slug: str) -> HttpResponse:
    """The group takes the table's title, or else its maker's name."""
    user, lobby = access.require_login(request.user), lobby_at(slug)
    require_may_name(user)
    limit(request, "new_group")
    name = lobby.title or (_("%(name)s’s group") % {"name": user})[:LONGEST_NAME]
    group = membership.adopt(lobby.pk, user, "" if BlockedWord.objects.found_in(name) else name)
    return go_to(request, group.invitation_path)


@shows(GroupScreen)
@require_safe
def by_id(request: SiteRequest, group_id: int) -> HttpResponse:
    """A member is sent to the address that they would want to copy."""
    group, _member = group_of_member(request, group_id)
    return redirect(group.invitation_path)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, group_id: int, invite: str) -> HttpResponse:
    group = group_with_id(group_id)
    members, names = members_of(group)
    if not (me := next((one for one in members if one.user == request.user), None)):
        access.require_not_removed(request.user, group)
        require_link(group, invite)
        return _welcome(request, group, members)
    if request.method == "POST" or invite != group.invite:
        return redirect(group.invitation_path)
    screen = GroupScreen(group_id)
    shown, usual = (
        screen.page_of(GroupState(group, members, names, scoreboard_of(group))),
        group.usual_table(),
    )
    context = {
        "group": GroupSummary.of(group),
        "regions": rendered(request, screen, shown),
        "is_organiser": me.is_organiser,
        **_names(request, group, members),
        "events": shown.events,
        "is_new": len(shown.state.members) < 3,
        "rules": usual.house_rules,
        "seconds": usual.turn_seconds,
        "minutes": estimated_minutes(usual.house_rules),
        **invitation(request, group.invitation_path, group.code),
    }
    return render(request, "groups/page.html", context)


def _names(request: SiteRequest, group: PlayerGroup, members: list[GroupMember]) -> dict[str, object]:
    claim_url = reverse("claim_in_group", args=[group.pk, group.invite])
    return {"known": known_names(request, group, people_among(members)), "claim_url": claim_url}


def _welcome(request: SiteRequest, group: PlayerGroup, members: list[GroupMember]) -> HttpResponse:
    """Opening the link changes nothing, since messaging apps open links to preview them."""
    form = name_form(request, group)
    if request.method == "POST":
        if login := needs_an_account(request, request.path):
            return login
        if not form or form.is_valid():
            user = named_user(request, form)
            limit(request, "group_request")
            membership.join(group.pk, user, group.invite)
            return redirect(group.invitation_path)
    context = {
        "name": str(group),
        "made_in": group.language,
        "guest_form": form,
        **_names(request, group, members),
    }
    return render(request, "groups/welcome.html", context)


@require_POST
def play(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    if login := needs_an_account(request, group.get_absolute_url()):
        return login
    limit(request, "new_lobby")
    lobby = tables.go_to_table(group.pk, me.user, new_game="new_game" in request.POST)
    return go_to(request, lobby.get_absolute_url())


@require_POST
def leave(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    membership.leave(group.pk, me.user)
    return go_to(request, reverse("home"))
