import re

import segno
from allauth.core import ratelimit
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRedirect

from accounts.forms import GuestForm
from accounts.guests import log_in_as_guest
from accounts.links import absolute_url, why_unreachable
from accounts.models import User
from accounts.person_keys import person_with
from accounts.requests import SiteRequest
from accounts.text import fold
from games import access
from games.access.groups import require_member
from games.errors import Malformed, TooFast
from games.groups.state import group_with_id
from games.models import Game, GroupMember, Lobby, PlayerGroup, Tournament
from games.models.place import Place
from games.people import names
from games.places import people_in
from games.play import storage
from games.play.table import Table


def lobby_at(slug: str) -> Lobby:
    return get_object_or_404(Lobby, slug=slug)


def group_of_member(request: SiteRequest, group_id: int) -> tuple[PlayerGroup, GroupMember]:
    group = group_with_id(group_id)
    return group, require_member(request.user, group)


def tournament_at(slug: str) -> Tournament:
    return get_object_or_404(Tournament, slug=slug)


def player_named(name: str) -> User:
    """By their handle, or by their person key."""
    return person_with(name) or get_object_or_404(User, name_key=fold(name))


def watched_game(request: SiteRequest, slug: str) -> tuple[Game, Table]:
    game = Game.objects.select_related("lobby__host").defer("snapshot").filter(lobby__slug=slug).first()
    if not game:
        raise Http404
    table = storage.load(game.pk)
    access.require_may_review(request.user, table)
    return game, table


def finished_game(request: SiteRequest, slug: str) -> tuple[Game, Table]:
    game, table = watched_game(request, slug)
    access.require_secrets_revealed(table)
    game.move_count, game.status = table.move_count, table.status  # it may have ended between the two reads
    return game, table


def needs_an_account(request: SiteRequest, then: str) -> HttpResponse | None:
    """The way to the login page, for someone who may not sit down as they are."""
    return None if access.may_sit_down(request.user) else redirect_to_login(then)


def user_or_new_guest(request: SiteRequest, name: str = "") -> User:
    if request.user.is_authenticated:
        return request.user
    limit(request, "guest")
    return log_in_as_guest(request, name)


def name_form(request: SiteRequest, place: Place | None = None) -> GuestForm | None:
    """For a form that lets someone in among friends. A guest is asked too, who may still be "Guest 1234"."""
    user = request.user
    if user.is_authenticated and (not user.is_guest or user.is_muted):
        return None
    taken = [one.name for one in people_in(place)] if place else []
    form = GuestForm(
        request.POST if request.method == "POST" else None, taken, user if user.is_authenticated else None
    )
    if user.is_authenticated and not has_given_no_name(user):
        form.initial["name"] = user.display_name
    return form


def has_given_no_name(user: User | AnonymousUser) -> bool:
    """Whether they are still "Guest 1234"."""
    return user.is_authenticated and user.is_guest and bool(re.fullmatch(r"\w+ [0-9]{4}", user.display_name))


def named_user(request: SiteRequest, form: GuestForm | None) -> User:
    """The user, made or renamed as a valid ``name_form`` says."""
    user = user_or_new_guest(request, form.cleaned_data["name"] if form else "")
    if form and user.display_name != form.cleaned_data["name"]:
        limit(request, "rename")
        names.rename(user, form.cleaned_data["name"])
    return user


def invitation(request: SiteRequest, path: str, code: str | None = None) -> dict[str, str]:
    """What ``parts/invitation.html`` shows: a link, its QR code, and a code in two halves."""
    link, letters = absolute_url(request, path), code or ""
    svg = segno.make(link, error="m").svg_inline(omitsize=True, light="#fff", border=4)
    qr_code = "" if why_unreachable(request) else svg
    half = len(letters) // 2
    return {"link": link, "qr_code": SafeString(qr_code), "code": f"{letters[:half]} {letters[half:]}"}


def address_to_type(request: SiteRequest, path: str) -> str:
    return absolute_url(request, path).partition("//")[2].rstrip("/")


def limit(request: HttpRequest, action: str, key: str | None = None, retry_after: int = 60) -> None:
    if not ratelimit.consume(request, action=action, key=key):
        message = _("That was too many requests in a short time. Wait a little and try again.")
        raise TooFast(action, message, retry_after)


def number(data: QueryDict, name: str, default: int, most: int) -> int:
    """A whole number from a query or a form, held between 0 and ``most``."""
    text = data.get(name, "").strip()
    if text and not (text.isdecimal() and len(text) < 19):
        raise Malformed("number", _("“%(name)s” must be a whole number.") % {"name": name})
    return min(int(text), most) if text else default


def go_to(request: SiteRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def done(request: SiteRequest, lobby: Lobby) -> HttpResponse:
    """The change itself reaches the page as every other does, by its socket or its next poll."""
    return HttpResponse(status=204) if request.htmx else redirect(lobby)


def calendar_response(calendar: bytes) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="crazy8.ics"'}
    return HttpResponse(calendar, content_type="text/calendar; charset=utf-8", headers=headers)
