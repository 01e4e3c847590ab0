from dataclasses import asdict, replace

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts.forms import GuestForm
from accounts.requests import SiteRequest
from games import access
from games.engine import PRESETS
from games.engine.state import MAX_PLAYERS
from games.errors import Malformed
from games.lobbies import bot_games, membership, rematch, seats, start
from games.lobbies.forms import BotGameForm, LobbyForm, contribution_in
from games.models import Lobby

from . import table
from .shortcuts import done, go_to, limit, lobby_at, needs_an_account, number, user_or_new_guest


@require_http_methods(["GET", "HEAD", "POST"])
def create(request: SiteRequest) -> HttpResponse:
    if login := needs_an_account(request, request.get_full_path()):
        return login
    initial = LobbyForm.DEFAULTS | getattr(request.user, "last_table_options", {})
    if "private" in request.GET and initial["visibility"] != "private":
        initial |= {"visibility": "private", "timer": "none"}
    data = request.POST if request.method == "POST" else None
    form = LobbyForm(data, initial=initial)
    form.fields["title"].disabled = not access.may_give_a_title(request.user)
    guest_form = None if request.user.is_authenticated else GuestForm(data)
    if all([form.is_valid(), not guest_form or guest_form.is_valid()]):
        user = user_or_new_guest(request, guest_form.cleaned_data["name"] if guest_form else "")
        limit(request, "new_lobby")
        lobby = membership.create(user, **form.lobby_options())
        user.last_table_options = form.choices_to_remember()
        user.save(update_fields=["last_table_options"])
        return redirect(lobby)
    return render(request, "games/new_lobby.html", {"form": form, "guest_form": guest_form})


@require_POST
def against_bots(request: SiteRequest) -> HttpResponse:
    if login := needs_an_account(request, reverse("home")):
        return login
    form = BotGameForm(request.POST)
    if not form.is_valid():
        raise Malformed("options", _("There is no such length, preset or level."))
    chosen, contribution = form.cleaned_data, contribution_in(request.POST)
    user = user_or_new_guest(request)
    limit(request, "new_lobby")
    levels = [chosen["level"] or bot_games.usual_level(user)] * bot_games.BOTS
    rules = replace(PRESETS[chosen["preset"] or "suit-only"], first_round=chosen["length"])
    return redirect(bot_games.play_bots(user, levels, chosen["ticket"], contribution, rules=asdict(rules)))


@require_POST
def quick_game(request: SiteRequest) -> HttpResponse:
    if login := needs_an_account(request, reverse("home")):
        return login
    user = user_or_new_guest(request)
    limit(request, "new_lobby")
    return redirect(membership.quick_game(user))


@require_POST
def join(request: SiteRequest, slug: str) -> HttpResponse:
    lobby, name = lobby_at(slug), ""
    if login := needs_an_account(request, lobby.get_absolute_url()):
        return login
    if not request.user.is_authenticated:
        if "name" not in request.POST:
            return redirect(lobby)  # which asks for one
        form = GuestForm(request.POST)
        if not form.is_valid():
            return table.show(request, slug, form)
        name = form.cleaned_data["name"]
    user = user_or_new_guest(request, name)
    if lobby.status == Lobby.Status.STARTED and access.admits_latecomers(lobby):
        seats.take_bot_seat(lobby, user)
    else:
        membership.join(lobby.pk, user)
    return redirect(lobby)


@require_POST
def leave(request: SiteRequest, slug: str) -> HttpResponse:
    membership.leave(lobby_at(slug).pk, access.require_login(request.user))
    return go_to(request, reverse("home"))


@require_POST
def add_bot(request: SiteRequest, slug: str) -> HttpResponse:
    lobby = lobby_at(slug)
    membership.add_bot(lobby.pk, access.require_login(request.user), request.POST.get("level", "normal"))
    return done(request, lobby)


@require_POST
def remove(request: SiteRequest, slug: str, member: int) -> HttpResponse:
    lobby = lobby_at(slug)
    membership.remove(lobby.pk, access.require_login(request.user), member)
    return done(request, lobby)


@require_POST
def contribute(request: SiteRequest, slug: str) -> HttpResponse:
    lobby = lobby_at(slug)
    membership.contribute(lobby.pk, access.require_login(request.user), contribution_in(request.POST))
    return done(request, lobby)


@require_POST
def start_game(request: SiteRequest, slug: str) -> HttpResponse:
    lobby = lobby_at(slug)
    start.start(lobby.pk, access.require_login(request.user), number(request.POST, "fill_to", 0, MAX_PLAYERS))
    return done(request, lobby)


@require_POST
def play_again(request: SiteRequest, slug: str) -> HttpResponse:
    user = access.require_login(request.user)
    limit(request, "new_lobby")
    return go_to(
        request, rematch.rematch(lobby_at(slug).pk, user, contribution_in(request.POST)).get_absolute_url()
    )
