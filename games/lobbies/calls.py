"""A quiet site: calling people to a public table, and playing bots while one waits for them."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.presence import here_since
from games import access
from games.errors import Conflict
from games.models import Lobby, Member
from games.people import notices

from .editing import editing

MOST_VOLUNTEERS = 20  # called to one table
ON_CALL_FOR = timedelta(minutes=30)


def go_on_call(lobby_id: int, user: User) -> None:
    """Keep their seat while they are elsewhere. No game is dealt to them until they come back."""
    with editing(lobby_id) as lobby:
        access.require_present(user, lobby)
        if not lobby.public:
            raise Conflict("private", _("Only a public table waits while you play bots."))
        if lobby.members.exclude(user=None).exclude(user=user).filter(away=False).exists():
            raise Conflict("not_alone", _("Someone has just come to your table."))
        lobby.members.filter(user=user).update(
            on_call_until=timezone.now() + ON_CALL_FOR, away=True, seen_at=here_since()
        )


# The steps below are for a lobby that is being edited.


def call_volunteers(lobby: Lobby, host: User) -> None:
    """Those who have asked to hear of public games, the most recently seen first."""
    volunteers = User.objects.filter(called_to_public_games=True).exclude(pk=host.pk)
    latest = volunteers.order_by("-last_seen").values_list("pk", flat=True)[:MOST_VOLUNTEERS]
    if user_ids := list(latest):
        told = notices.not_blocking(user_ids, host)
        notices.withdraw(user__in=told, kind=Notice.Kind.GAME_WANTED)
        notices.tell_each(told, Notice.Kind.GAME_WANTED, lobby.get_absolute_url())


def call_back(lobby: Lobby, members: Sequence[Member]) -> None:
    """Someone has come to these members."""
    if on_call := [
        one.user_id for one in members if one.user_id and one.away and one.is_on_call(timezone.now())
    ]:
        notices.tell_each(on_call, Notice.Kind.PLAYER_CAME, lobby.get_absolute_url())


def after_return(lobby: Lobby, user_id: int) -> None:
    if lobby.public:
        notices.withdraw(user=user_id, kind=Notice.Kind.PLAYER_CAME, path=lobby.get_absolute_url())
        call_back(lobby, list(lobby.members.all()))


def after_departure(lobby: Lobby, user_id: int) -> None:
    if lobby.public:
        calls = {"kind": Notice.Kind.PLAYER_CAME, "path": lobby.get_absolute_url()}
        has_company = lobby.members.exclude(user=None).count() > 1
        notices.withdraw(**calls, **({"user": user_id} if has_company else {}))
