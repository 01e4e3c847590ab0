"""Changing an event that has yet to start, and telling everyone concerned. The event is being edited."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import news
from games.errors import Conflict
from games.models import Tournament
from games.people import notices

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


def announce_change(tournament: Tournament, kind: Notice.Kind | None, by: User | None) -> None:
    """Front pages and the calendar file follow. A notice replaces any earlier one."""
    tournament.sequence += 1
    path, entries = tournament.get_absolute_url(), tournament.entries.filter(removed=False)
    concerned = set(filter(None, [tournament.organiser_id, *entries.values_list("user", flat=True)]))
    for user_id in concerned:
        news.publish(news.UserChanged(user_id))
    if kind:
        notices.withdraw(kind=Notice.Kind.EVENT_MOVED, path=path)
        told = concerned - {by.pk if by else None}
        notices.tell_each(told, kind, path, subject=tournament.name, moment=tournament.starts_at)
