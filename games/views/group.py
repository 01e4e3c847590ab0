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
from games.access.groups import membership_of, require_link, require_not_removed
from games.groups import devices, membership, tables
from games.groups.forms import NewGroupForm
from games.groups.state import load_group, members_of
from games.models import GroupMember, PlayerGroup
from games.narration.duration import estimated_minutes
from games.screens.group import group_regions
from games.screens.region import Regions, render_all
from games.screens.summaries import GroupSummary, TournamentSummary

from .new_device import guests_of
from .shortcuts import (
    go_to,
    group_at,
    group_of_member,
    invitation,
    limit,
    lobby_at,
    name_form,
    named_user,
    needs_an_account,
    notices_region,
    regions_response,
)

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
    return render(request, "games/groups/new.html", {"form": form, "guest_form": guest_form})


@require_POST
def adopt(request: SiteRequest, slug: str) -> HttpResponse:
    """The group takes the table's title, or else its maker's name."""
    user, lobby = access.require_login(request.user), lobby_at(slug)
    require_may_name(user)
    limit(request, "new_group")
    name = lobby.title or (_("%(name)s’s group") % {"name": user})[:LONGEST_NAME]
    group = membership.adopt(lobby.pk, user, "" if BlockedWord.objects.found_in(name) else name)
    return go_to(request, group.invitation_path)


@require_safe
def by_id(request: SiteRequest, group_id: int) -> HttpResponse:
    """A member is sent to the address that they would want to copy."""
    group, _member = group_of_member(request, group_id)
    return redirect(group.invitation_path)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, group_id: int, invite: str) -> HttpResponse:
    group = group_at(group_id)
    if not (me := membership_of(request.user, group)):
        require_link(group, invite)
        return _welcome(request, group)
    if request.method == "POST" or invite != group.invite:
        return redirect(group.invitation_path)
    regions, asking = _regions(request, group, me)
    usual = group.usual_table()
    context = {
        "group": GroupSummary.of(group),
        "regions": render_all(regions),
        "is_organiser": me.is_organiser,
        "asking": asking,
        "events": [TournamentSummary.of(one) for one in group.tournaments.filter(ended_at=None)],
        "could_be_locked_out": me.user.is_guest and list(group.members.filter(is_organiser=True)) == [me],
        "is_new": group.members.count() < 3,
        "rules": usual.house_rules,
        "seconds": usual.turn_seconds,
        "minutes": estimated_minutes(usual.house_rules),
        **invitation(request, group.invitation_path, group.code),
    }
    return render(request, "games/groups/page.html", context)


@require_safe
def poll(request: SiteRequest, group_id: int) -> HttpResponse:
    regions, _asking = _regions(request, *group_of_member(request, group_id))
    return regions_response(regions)


def _regions(request: SiteRequest, group: PlayerGroup, me: GroupMember) -> tuple[Regions, dict[int, str]]:
    """Also, for an organiser, the names of the members who are on a new device, by their ids."""
    state, unfinished = load_group(group), tables.tables_of(group)
    waiting = (
        devices.waiting_in(group).filter(member__in=state.members).exclude(member=me)
        if me.is_organiser
        else ()
    )
    asking = {one.member_id: state.names[one.member.user_id] for one in waiting}
    on_the_page = [group.get_absolute_url(), *(table.url for table in unfinished)]
    return group_regions(state, me, unfinished, asking) | notices_region(request, on_the_page), asking


def _welcome(request: SiteRequest, group: PlayerGroup) -> HttpResponse:
    """Opening the link changes nothing, since messaging apps open links to preview them."""
    require_not_removed(request.user, group)
    _members, names = members_of(group)
    form = name_form(request, taken=names.values())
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
        "guest_form": form,
        "guests": guests_of(group),
    }
    return render(request, "games/groups/welcome.html", context)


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
