"""One address for a lobby and then its game, and the requests that stand in for a blocked socket."""

from functools import partial

from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.forms import GuestForm
from accounts.links import absolute_url
from accounts.requests import SiteRequest
from games import access
from games.access import Viewer
from games.access.displays import may_display
from games.access.groups import may_adopt
from games.lobbies import start
from games.lobbies.forms import LobbyForm
from games.lobbies.latecomers import offers_a_seat
from games.models import ChatMessage, DailyTry, Game, Lobby
from games.people.web.claims import known_names
from games.play import commit, handlers
from games.play.commands import parse_command
from games.play.table import Table
from games.screens.lobby import standing_in_lobby
from games.screens.region import render_all
from games.screens.room import TableScreen, all_regions
from games.screens.screen import shows
from games.screens.summaries import GroupSummary, LobbySummary
from games.screens.table import fixed_regions, seating
from games.views.live import load, regions_response, rendered
from games.views.shortcuts import has_given_no_name, invitation, limit, lobby_at

from . import shared_device


@shows(TableScreen)
@require_safe
def page(request: SiteRequest, slug: str) -> HttpResponse:
    return show(request, slug, GuestForm())


@never_cache
def show(request: SiteRequest, slug: str, guest_form: GuestForm) -> HttpResponse:
    viewer = Viewer.of(request.user)
    screen = TableScreen(slug)
    lobby_state, table = state = load(screen)
    lobby = lobby_state.lobby
    if lobby.status == Lobby.Status.CLOSED:
        if lobby.group and viewer.user_id in lobby_state.group_members:  # they may have been called to it
            return redirect(lobby.group)
        return render(request, "games/lobby_closed.html", status=410)
    is_watchable = table and access.may_watch(viewer, table, lobby_state)
    has_place = access.has_place(viewer.user_id, lobby_state, table)
    if table and lobby.group_id and not has_place and request.user.is_authenticated:
        own = start.game_dealt_from(lobby.pk, request.user)
        if own and not own.is_over:  # the lobby was split, and their table is another
            return redirect(own)
    names = {
        "known": [] if has_place else known_names(request, lobby),
        "claim_url": reverse("claim_at_table", args=[slug]),
    }
    if not (is_watchable or has_place):
        for place in (lobby.group, lobby.tournament):
            access.require_not_removed(request.user, place)
    if not (is_watchable or access.may_see_lobby(viewer, lobby_state)):
        return render(request, "groups/members_only.html", status=403)
    if table and not is_watchable:
        open_seat = offers_a_seat(lobby_state, table)
        context = {
            "lobby": LobbySummary.of(lobby),
            "open_seat": open_seat,
            "is_solo": table.kind not in Game.WITH_OTHERS,
            **names,
            "guest_form": guest_form,
        }
        return render(
            request, "games/private.html", context, status=200 if open_seat or names["known"] else 403
        )
    regions = rendered(request, screen, state)
    group = lobby.group if viewer.user_id in lobby_state.group_members else None
    invited_to = group.invitation_path if group else lobby.get_absolute_url()
    context = {
        "lobby": LobbySummary.of(lobby),
        "rules": lobby.house_rules,
        "regions": regions,
        "link": absolute_url(request, invited_to),
        "group": GroupSummary.of(group) if group else None,
        "may_display": may_display(lobby, table.kind if table else Game.Kind.REGULAR),
        "has_place": has_place,
        "may_type": access.may_type(viewer.guest, lobby),
        "phrases": ChatMessage.Phrase.choices,
        "guest_form": guest_form,
    }
    if not table:
        if is_hosting := access.is_host(viewer.user_id, lobby):
            context["form"] = form = LobbyForm(None, {}, lobby)
            form.fields["title"].disabled = not access.may_give_a_title(request.user)
        return render(
            request,
            "games/lobby.html",
            {
                **context,
                **names,
                "standing": standing_in_lobby(viewer, lobby_state),
                "hosting": is_hosting,
                "others_here": shared_device.candidates(request) if has_place and not lobby.public else [],
                "is_unnamed": has_given_no_name(request.user) and not lobby.public,
                **invitation(request, invited_to, (group or lobby).code),
            },
        )
    seat, people = table.seat_of(viewer.user_id), sum(not player.bot for player in table.players)
    context |= {
        "seat": seat,
        "kind": table.kind,
        "companions": shared_device.companions(request, lobby, table),
        "par": _par_of(table),
        "admits_latecomers": access.admits_latecomers(table),
        "offers_a_seat": bool(group) and seat is None and offers_a_seat(lobby_state, table),
        "alone": table.against_bots_alone,
        "is_over": table.is_over,
        "is_learning": seat is not None and table.players[seat].learning,
        "may_adopt": lobby.is_rematch and seat is not None and may_adopt(lobby, table.kind, people),
        "time_to_see": settings.TIME_TO_SEE,
        "seats": seating(regions, len(table.players), seat or 0),
        "regions": regions
        | render_all(fixed_regions(lobby, table, request.user if request.user.is_authenticated else None)),
    }
    return render(request, "games/table.html", context)


@require_POST
def command(request: SiteRequest, slug: str) -> HttpResponse:
    """A move from a page that has no socket. It is answered with the table, as a poll is."""
    user, lobby = access.require_login(request.user), lobby_at(slug)
    limit(request, "table_request")
    if lobby.status != Lobby.Status.STARTED:
        raise Http404
    commit.change(lobby.pk, partial(handlers.apply_command, user.pk, parse_command(request.POST.urlencode())))
    return regions_response(all_regions(Viewer.of(user), *load(TableScreen(slug))))


def _par_of(table: Table) -> int | None:
    if table.kind is not Game.Kind.DAILY:
        return None
    return DailyTry.objects.filter(game=table.id).values_list("deal__par", flat=True).first()
