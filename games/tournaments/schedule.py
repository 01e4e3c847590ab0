"""Changing an event that has yet to start, and telling everyone concerned. The event is being edited."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import news
from games.errors import Conflict
from games.models import Tournament
from games.scheduling import announce_change

IN_THE_CALENDAR = {"name", "starts_at", "heats", "game_seconds"}


def change(tournament: Tournament, by: User, fields: dict[str, Any]) -> None:
    if tournament.status != Tournament.Status.WAITING:
        raise Conflict("started", _("The event has already started."))
    changed = {name for name, value in fields.items() if getattr(tournament, name) != value}
    if "group_id" in changed and tournament.group_id:
        news.publish(news.GroupChanged(tournament.group_id))
    for name in changed:
        setattr(tournament, name, fields[name])
    if "starts_at" in changed:
        announce_change(tournament, Notice.Kind.EVENT_MOVED, by)
    elif changed & IN_THE_CALENDAR:
        announce_change(tournament, None, by)
