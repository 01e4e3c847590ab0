from typing import Any

from django import template
from django.db.models import Case, Count, Max, Prefetch, When

from accounts.models import User
from accounts.presence import here_since
from games import access
from games.models import Game, Report, Seat
from games.screens.summaries import GameSummary

register = template.Library()

SHOWN = 20


@register.inclusion_tag("admin/overview.html")
def moderation_overview(user: User) -> dict[str, Any]:
    if not access.is_moderator(user):
        return {}
    waiting = Report.objects.filter(handled_at=None)
    live = Game.objects.filter(status=Game.Status.PLAYING)
    online = User.objects.filter(last_seen__gt=here_since())
    seats = Prefetch("seats", Seat.objects.select_related("user"))
    newest = live.select_related("lobby").defer("snapshot").prefetch_related(seats).order_by("-pk")
    return {
        "shown": True,
        "report_count": waiting.count(),
        "cases": waiting.values("accused", deleted=Case(When(accused=None, then="accused_name")))
        .annotate(reports=Count("pk"), latest=Max("pk"), name=Max("accused_name"))
        .order_by("-reports", "latest")[:SHOWN],
        "game_count": live.count(),
        "games": [GameSummary.of(game) for game in newest[:SHOWN]],
        "online_count": online.count(),
        "online": online.order_by("-last_seen")[: SHOWN * 3],
    }
