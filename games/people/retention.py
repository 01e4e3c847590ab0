"""How long things are kept. The privacy page quotes these figures."""

from datetime import datetime, timedelta

from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone

from accounts.models import Notice, PushSubscription, User
from games.displays import pairing
from games.groups.holdings import replace_missing_organisers
from games.models import ChatMessage, Claim, Display, GameNight, JoinRequest, Lobby, Push, Report, Tournament

from . import holdings, notices

DAYS_KEPT = {
    "chat": 90,
    "handled_reports": 365,
    "guests": 60,
    "guests_without_a_game": 7,
    "guests_in_a_group": 365,
    "events_never_played": 90,
    "closed_lobbies": 90,
    "past_nights": 7,
}
GUESTS_A_PASS = 500


def delete_expired() -> None:
    ChatMessage.objects.filter(created_at__lt=_cutoff("chat")).delete()
    Report.objects.filter(handled_at__lt=_cutoff("handled_reports")).delete()
    Lobby.objects.filter(status=Lobby.Status.CLOSED, seen_at__lt=_cutoff("closed_lobbies")).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    an_hour_ago = timezone.now() - timedelta(hours=1)
    Notice.objects.filter(kind__in=Notice.PASSING, created_at__lt=an_hour_ago).delete()
    Push.objects.filter(Q(due_at=None, tried_at__lt=an_hour_ago) | Q(expires_at__lt=an_hour_ago)).delete()
    PushSubscription.objects.exclude(session_key__in=Session.objects.values("pk")).delete()
    GameNight.objects.filter(ended_at__isnull=False, starts_at__lt=_cutoff("past_nights")).delete()
    notices.delete_requests(Claim.objects.exclude(pk__in=Claim.objects.waiting() | Claim.objects.undoable()))
    JoinRequest.objects.filter(created_at__lt=an_hour_ago).delete()
    Display.objects.exclude(pairing.in_force()).delete()
    Tournament.objects.filter(heat=0, created_at__lt=_cutoff("events_never_played")).exclude(
        status=Tournament.Status.WAITING, starts_at__isnull=False
    ).delete()
    replace_missing_organisers()
    away = User.objects.filter(is_guest=True, last_seen__lt=_cutoff("guests_without_a_game"), claims=None)
    away = away.filter(Q(group_memberships=None) | Q(last_seen__lt=_cutoff("guests_in_a_group")))
    away = away.exclude(
        entries__tournament__status=Tournament.Status.WAITING, last_seen__gt=_cutoff("guests")
    )
    for guest in away.filter(Q(seats=None) | Q(last_seen__lt=_cutoff("guests"))).distinct()[:GUESTS_A_PASS]:
        holdings.delete(guest)


def _cutoff(what: str) -> datetime:
    return timezone.now() - timedelta(days=DAYS_KEPT[what])
