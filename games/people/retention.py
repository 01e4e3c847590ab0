"""How long things are kept. The privacy page quotes these figures."""

from datetime import datetime, timedelta

from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from games.models import ChatMessage, Lobby, Report

from . import removal

DAYS_KEPT = {
    "chat": 90,
    "handled_reports": 365,
    "guests": 60,
    "guests_without_a_game": 7,
    "closed_lobbies": 90,
}
GUESTS_A_PASS = 500


def delete_expired() -> None:
    ChatMessage.objects.filter(created_at__lt=_cutoff("chat")).delete()
    Report.objects.filter(handled_at__lt=_cutoff("handled_reports")).delete()
    Lobby.objects.filter(status=Lobby.Status.CLOSED, seen_at__lt=_cutoff("closed_lobbies")).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    away = User.objects.filter(is_guest=True, last_seen__lt=_cutoff("guests_without_a_game"))
    for guest in away.filter(Q(seats=None) | Q(last_seen__lt=_cutoff("guests"))).distinct()[:GUESTS_A_PASS]:
        removal.delete_account(guest)


def _cutoff(what: str) -> datetime:
    return timezone.now() - timedelta(days=DAYS_KEPT[what])
