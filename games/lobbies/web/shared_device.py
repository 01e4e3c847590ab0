"""Two people who play on one device. Each has their own session in it, and a page shows one hand only."""

from contextlib import suppress

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import sessions
from accounts.forms import GuestForm
from accounts.guests import new_guest
from accounts.models import User
from accounts.person_keys import person_key, person_with
from accounts.requests import SiteRequest
from games import access
from games.access.door import require_welcome_device
from games.errors import Conflict, RequestError
from games.groups import membership as group_membership
from games.lobbies import membership
from games.models import Lobby
from games.models.game import people_at
from games.places import people_in
from games.play.table import Table
from games.views.shortcuts import limit, lobby_at

SEATED_KEY = "guest seated here"  # in the session


@require_POST
def seat_another(request: SiteRequest, slug: str) -> HttpResponse:
    """Someone who is signed in on this device already, or a new guest. At a group's table they join it."""
    user, lobby = access.require_login(request.user), lobby_at(slug)
    access.require_may_share_device(user, lobby)
    others = sessions.others_on_this_device(request).values()
    try:
        with transaction.atomic():
            other = (
                person_with(request.POST["person"])
                if "person" in request.POST
                else _new_guest(request, lobby)
            )
            if not other or ("person" in request.POST and other not in others):
                raise Conflict("signed_out", _("That person is no longer signed in on this device."))
            if not access.may_sit_down(other):
                raise Conflict(
                    "no_guests", _("Guests cannot play here. They can log in on this device first.")
                )
            if lobby.group:
                require_welcome_device(others, lobby.group)
                group_membership.join(lobby.group.pk, other, lobby.group.invite)
            require_welcome_device(others, lobby)
            membership.share_device(lobby.pk, user, other)
    except Conflict as error:
        messages.error(request, str(error.message))
    else:
        if other not in others:
            sessions.also_sign_in(request, other)
            request.session[SEATED_KEY] = other.username
    return redirect(lobby)


def _new_guest(request: SiteRequest, lobby: Lobby) -> User:
    form = GuestForm(request.POST, taken=[one.name for one in people_in(lobby.group or lobby)])
    if form.is_valid():
        limit(request, "guest")
        return new_guest(form.cleaned_data["name"])
    lost = (
        lobby.members.filter(user__username=request.session.get(SEATED_KEY, ""))
        .select_related("user")
        .first()
    )
    if lost and lost.user and lost.user.is_guest and lost.user.display_name == form.namesake:
        return lost.user  # the answer that carried their session never came
    if form.namesake and lobby.group:
        advice = _(
            "%(name)s is already a member. On the group’s page, open “Someone else on this device?” first."
        )
        raise Conflict("name", advice % {"name": form.namesake})
    raise Conflict("name", str(form.errors["name"][0]))


def seat_again(request: SiteRequest, user: User, old: Lobby, rematch: Lobby) -> None:
    """One tap accepts a rematch for both."""
    for other in beside(request, old):
        with suppress(RequestError):  # it has started, or is full
            membership.share_device(rematch.pk, user, other)


def beside(request: SiteRequest, lobby: Lobby) -> list[User]:
    """Whoever shares this device in this lobby or its game. Leaving or declining speaks for them too."""
    if not (others := {one.pk: one for one in sessions.others_on_this_device(request).values()}):
        return []
    places = people_at(lobby).exclude(shared_device="")
    device = places.filter(user=request.user.pk or 0).values("shared_device")
    return [others[place.user_id or 0] for place in places.filter(shared_device__in=device, user__in=others)]


def candidates(request: SiteRequest) -> list[tuple[str, str]]:
    """The key and name of each person whom one tap could seat."""
    return [(person_key(one), str(one)) for one in sessions.others_on_this_device(request).values()]


def companions(request: SiteRequest, lobby: Lobby, table: Table) -> list[tuple[int | None, str, str]]:
    """The seat, key and name of whoever this device is passed to."""
    return [(table.seat_of(one.pk), person_key(one), str(one)) for one in beside(request, lobby)]
