"""Calling people to a lobby: a group's members, and on a quiet site anyone who has asked to be called."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.presence import here_since
from games import access
from games.errors import Conflict
from games.models import Game, Lobby, Member, NightAnswer, Seat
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
    """Tell those of a public lobby's members who may be elsewhere that someone is waiting in it."""
    now = timezone.now()
    elsewhere = [one.user_id for one in members if one.user_id and (one.away or one.is_on_call(now))]
    if lobby.public and elsewhere:
        notices.tell_each(elsewhere, Notice.Kind.PLAYER_CAME, lobby.get_absolute_url())


def after_going_away(lobby: Lobby, gone: Sequence[Member]) -> None:
    """Someone whom a push can reach stays on call."""
    if lobby.public and gone:
        reachable = lobby.members.filter(
            pk__in=[one.pk for one in gone], user__push_subscriptions__isnull=False
        )
        reachable.update(on_call_until=timezone.now() + ON_CALL_FOR)
        if lobby.members.exclude(user=None).filter(away=False).exists():
            call_back(lobby, list(lobby.members.filter(away=True, on_call_until__gt=timezone.now())))


def call_group(lobby: Lobby, opener: User) -> None:
    """Of a rematch, or on a night that they have declined, members are told only if they are here."""
    assert lobby.group
    path, here = lobby.get_absolute_url(), Q(user__last_seen__gt=here_since())
    declined = NightAnswer.objects.about_now(lobby.group.pk).filter(is_coming=False).values("member")
    members = lobby.group.members.filter(here if lobby.is_rematch else here | ~Q(pk__in=declined))
    called = Notice.objects.filter(kind=Notice.Kind.TABLE_OPENED, path=path).values("user")
    untold = members.exclude(user__in=called).exclude(user__in=seated_in(lobby.group.pk))
    told = notices.not_blocking(untold.values_list("user", flat=True), opener)
    notices.tell_each(
        told, Notice.Kind.TABLE_OPENED, path, lobby.group.pk, subject=lobby.group.name, by=str(opener)
    )


def seated_in(group_id: int, **more: bool) -> set[int]:
    """Those who are playing at one of the group's tables, or waiting at one. ``more`` filters the latter."""
    waiting = Member.objects.filter(lobby__group=group_id, **more).values_list("user", flat=True)
    playing = Seat.objects.filter(game__lobby__group=group_id, game__status=Game.Status.PLAYING)
    return set(filter(None, [*waiting, *playing.values_list("user", flat=True)]))


def after_return(lobby: Lobby, user_id: int) -> None:
    if lobby.public:
        notices.withdraw(user=user_id, kind=Notice.Kind.PLAYER_CAME, path=lobby.get_absolute_url())
        call_back(lobby, list(lobby.members.filter(away=True)))


def after_departure(lobby: Lobby, user_id: int) -> None:
    if lobby.public:
        calls = {"kind": Notice.Kind.PLAYER_CAME, "path": lobby.get_absolute_url()}
        has_company = lobby.members.exclude(user=None).count() > 1
        notices.withdraw(**calls, **({"user": user_id} if has_company else {}))
