from dataclasses import asdict, replace
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts.forms import GuestForm
from accounts.models import User
from accounts.requests import SiteRequest
from accounts.sessions import others_on_this_device
from games import access
from games.access.door import require_welcome_device
from games.engine import PRESETS
from games.engine.state import MAX_PLAYERS
from games.errors import Conflict, Malformed
from games.groups import tables
from games.lobbies import bot_games, calls, hosting, latecomers, membership, rematch, start
from games.lobbies.forms import BotGameForm, LobbyForm, contribution_in
from games.lobbies.quick_game import quick_game
from games.models import Lobby
from games.models.game import people_at
from games.screens.room import TableScreen
from games.views.live import load
from games.views.shortcuts import done, go_to, limit, lobby_at, needs_an_account, number, user_or_new_guest

from . import shared_device, table


@require_http_methods(["GET", "HEAD", "POST"])
def create(request: SiteRequest) -> HttpResponse:
    if login := needs_an_account(request, request.get_full_path()):
        return login
    initial = _usual_choices(request, private="private" in request.GET)
    data = request.POST if request.method == "POST" else None
    form = LobbyForm(data, initial=initial)
    form.fields["title"].disabled = not access.may_give_a_title(request.user)
    guest_form = None if request.user.is_authenticated else GuestForm(data)
    if all([form.is_valid(), not guest_form or guest_form.is_valid()]):
        user = user_or_new_guest(request, guest_form.cleaned_data["name"] if guest_form else "")
        lobby = _open_lobby(request, user, form)
        _remember_choices(user, form)
        return redirect(lobby)
    return render(request, "games/new_lobby.html", {"form": form, "guest_form": guest_form})


@require_POST
def with_my_people(request: SiteRequest) -> HttpResponse:
    """A private lobby in one tap, with the host's last choices. They can change those while people arrive."""
    if login := needs_an_account(request, reverse("home")):
        return login
    form = LobbyForm(_usual_choices(request, private=True), {})
    if not form.is_valid():  # a choice that an earlier release offered
        form = LobbyForm(LobbyForm.FOR_FRIENDS, {})
        form.full_clean()
    return redirect(_open_lobby(request, user_or_new_guest(request), form))


def _usual_choices(request: SiteRequest, private: bool) -> dict[str, Any]:
    last: dict[str, Any] = getattr(request.user, "last_table_options", {})
    if private and last.get("visibility") != "private":
        return LobbyForm.FOR_FRIENDS | last | {"visibility": "private", "timer": "none"}
    return LobbyForm.DEFAULTS | last


def _open_lobby(request: SiteRequest, user: User, form: LobbyForm) -> Lobby:
    limit(request, "new_lobby")
    options = form.lobby_options()
    return membership.just_opened_alike(user, **options) or membership.create(user, **options)


def _remember_choices(user: User, form: LobbyForm) -> None:
    user.last_table_options = form.choices_to_remember()
    user.save(update_fields=["last_table_options"])


@require_http_methods(["GET", "HEAD", "POST"])
def change_options(request: SiteRequest, slug: str) -> HttpResponse:
    user, lobby = access.require_login(request.user), lobby_at(slug)
    access.require_host(user, lobby)
    if lobby.status != Lobby.Status.OPEN:
        return redirect(lobby)
    form = LobbyForm(request.POST if request.method == "POST" else None, {}, lobby)
    form.fields["title"].disabled = not access.may_give_a_title(user)
    if form.is_valid():
        try:
            hosting.change_options(lobby.pk, user, **form.lobby_options())
        except Conflict as error:
            form.add_error("size" if error.code == "too_small" else None, str(error.message))
        else:
            _remember_choices(user, form)
            return done(request, lobby)
    if request.htmx and form.errors:
        raise Malformed("options", str(next(iter(form.errors.values()))[0]))
    return render(request, "games/new_lobby.html", {"form": form, "back": lobby.get_absolute_url()})


@require_POST
def against_bots(request: SiteRequest) -> HttpResponse:
    if login := needs_an_account(request, reverse("home")):
        return login
    chosen, contribution = _bot_game_choices(request), contribution_in(request.POST)
    user = user_or_new_guest(request)
    limit(request, "new_lobby")
    levels = [chosen["level"] or bot_games.usual_level(user)] * bot_games.BOTS
    rules = replace(PRESETS[chosen["preset"] or "suit-only"], first_round=chosen["length"])
    return redirect(bot_games.play_bots(user, levels, chosen["ticket"], contribution, rules=asdict(rules)))


@require_POST
def play_bots_meanwhile(request: SiteRequest, slug: str) -> HttpResponse:
    """It takes up their unfinished game against bots, if they began one since this table opened."""
    user, lobby = access.require_login(request.user), lobby_at(slug)
    limit(request, "new_lobby")
    with transaction.atomic():
        calls.go_on_call(lobby.pk, user)
        game = bot_games.game_since(user, lobby.created_at) or bot_games.play_bots(
            user, [bot_games.usual_level(user)] * bot_games.BOTS, rules=asdict(bot_games.SHORT_GAME)
        )
    return go_to(request, game.get_absolute_url())


def _bot_game_choices(request: SiteRequest) -> dict[str, Any]:
    form = BotGameForm(request.POST)
    if not form.is_valid():
        raise Malformed("options", _("There is no such length, preset or level."))
    return form.cleaned_data


@require_POST
def find_quick_game(request: SiteRequest) -> HttpResponse:
    if login := needs_an_account(request, reverse("home")):
        return login
    user = user_or_new_guest(request)
    limit(request, "new_lobby")
    return redirect(quick_game(user, others_on_this_device(request).values()))


@require_POST
def join(request: SiteRequest, slug: str) -> HttpResponse:
    """Whoever finds no seat is sent back to the table's page, and no guest is made for them."""
    lobby_state, running = load(TableScreen(slug))
    lobby, name = lobby_state.lobby, ""
    if login := needs_an_account(request, lobby.get_absolute_url()):
        return login
    if access.has_place(request.user.pk, lobby_state, running):
        return redirect(lobby)
    access.require_in_group_of(request.user.pk, lobby)
    require_welcome_device(others_on_this_device(request).values(), lobby)
    if not latecomers.offers_a_seat(lobby_state, running):
        messages.error(request, _("Sorry, there is no seat left at this table."))
        return redirect(lobby)
    if not request.user.is_authenticated:
        if "name" not in request.POST:
            return redirect(lobby)  # which asks for one
        form = GuestForm(
            request.POST, taken=[str(place) for place in people_at(lobby).select_related("user")]
        )
        if not form.is_valid():
            return table.show(request, slug, form)
        name = form.cleaned_data["name"]
    user = user_or_new_guest(request, name)
    if running:
        latecomers.take_bot_seat(lobby, user)
    else:
        membership.join(lobby.pk, user)
    return redirect(lobby)


@require_POST
def leave(request: SiteRequest, slug: str) -> HttpResponse:
    user, lobby = access.require_login(request.user), lobby_at(slug)
    for person in (*shared_device.beside(request, lobby), user):
        membership.leave(lobby.pk, person)
    return go_to(request, reverse("home"))


@require_POST
def add_bot(request: SiteRequest, slug: str) -> HttpResponse:
    lobby = lobby_at(slug)
    bots_seen = number(request.POST, "bots", 0, MAX_PLAYERS) if "bots" in request.POST else None
    hosting.add_bot(
        lobby.pk, access.require_login(request.user), request.POST.get("level", "normal"), bots_seen
    )
    return done(request, lobby)


@require_POST
def remove_bot(request: SiteRequest, slug: str, member: int) -> HttpResponse:
    lobby = lobby_at(slug)
    hosting.remove_bot(lobby.pk, access.require_login(request.user), member)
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
    level = _bot_game_choices(request)["level"]
    old, contribution = lobby_at(slug), contribution_in(request.POST)
    lobby = (
        tables.play_again(old, user) if old.group_id else rematch.rematch(old.pk, user, contribution, level)
    )
    shared_device.seat_again(request, user, old, lobby)
    return go_to(request, lobby.get_absolute_url())


@require_POST
def decline_rematch(request: SiteRequest, slug: str) -> HttpResponse:
    user, lobby = access.require_login(request.user), lobby_at(slug)
    for person in (*shared_device.beside(request, lobby), user):
        rematch.decline(lobby.pk, person)
    return done(request, lobby)
