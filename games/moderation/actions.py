"""What moderators can do. Each action needs a reason, and is written to the audit log with it.

A new action needs a member of ``AuditEntry.Action``, a function here, and a line in ``admin/case_file.py``.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, Sanction, User
from accounts.models.sanction import FOR_GOOD
from accounts.names import free_handle
from games import access, news
from games.errors import Conflict, Malformed
from games.lobbies import membership, names
from games.models import AuditEntry, ChatMessage, Game, Lobby, Report
from games.people import removal
from games.play import commit
from games.play.table import Table

Action = AuditEntry.Action


def dismiss(moderator: User, reports: QuerySet[Report], reason: str) -> None:
    for report in reports.filter(handled_at=None):
        access.require_may_dismiss(moderator, report.accused)
        with _audited(moderator, Action.DISMISS, f"#{report.pk} {report.accused_name}", reason):
            mark_handled(Report.objects.filter(pk=report.pk))


def hide_message(moderator: User, message: ChatMessage, reason: str) -> None:
    subject = f"#{message.pk} {message.author}"  # not its text, which must not outlive the chat
    with (
        _audited(moderator, Action.HIDE, subject, reason, message.author),
        membership.editing(message.lobby_id, must_be_open=False),
    ):
        ChatMessage.objects.filter(pk=message.pk).update(hidden=True)


def warn(moderator: User, user: User, reason: str) -> None:
    with _audited(moderator, Action.WARN, user.username, reason, user):
        _sanction(user, Sanction.Kind.WARNING, reason)


def mute(moderator: User, user: User, reason: str, duration: timedelta | None) -> None:
    """A duration of None is for good."""
    until = timezone.now() + duration if duration else FOR_GOOD
    with _audited(moderator, Action.MUTE, user.username, reason, user, until):
        _sanction(user, Sanction.Kind.MUTE, reason, until=until)


def ban(moderator: User, user: User, reason: str, duration: timedelta | None) -> None:
    until = timezone.now() + duration if duration else FOR_GOOD
    with _audited(moderator, Action.BAN, user.username, reason, user, until):
        _sanction(user, Sanction.Kind.BAN, reason, until=until)
        removal.withdraw(user)


def reset_name(moderator: User, user: User, reason: str) -> None:
    name = free_handle(str(_("Player")), digits=4)
    with _audited(moderator, Action.RENAME, f"{user.username} → {name}", reason, user):
        _sanction(user, Sanction.Kind.RENAME, reason, former_name=user.name_key)
        user.username = user.display_name = name
        user.save(update_fields=["username"])
        names.show_new_name(user)


def lift(moderator: User, sanction: Sanction, reason: str) -> None:
    with _audited(moderator, Action.LIFT, f"{sanction.user} ({sanction.kind})", reason, sanction.user):
        if not Sanction.objects.in_force().filter(pk=sanction.pk).update(lifted_at=timezone.now()):
            raise Conflict("not_in_force", _("That sanction is not in force."))
        sanction.user.notices.filter(sanction=sanction).delete()
        _apply_sanctions(sanction, Notice.Kind.LIFTED)


def close_lobby(moderator: User, lobby: Lobby, reason: str) -> None:
    subject = f"{lobby.slug} {lobby.title}"
    with _audited(moderator, Action.CLOSE_LOBBY, subject, reason), membership.editing(lobby.pk) as locked:
        membership.close(locked)


def end_game(moderator: User, game: Game, reason: str) -> None:
    def stop(table: Table, _now: float) -> Table:
        if table.is_over:
            raise Conflict("game_over", _("The game is over."))
        return table._replace(status=Game.Status.STOPPED)

    with _audited(moderator, Action.END_GAME, game.lobby.slug, reason):
        commit.change(game.pk, stop)


def mark_handled(reports: QuerySet[Report]) -> None:
    """Close reports and tell those who made them."""
    still_open = reports.filter(handled_at=None)
    for reporter in set(still_open.exclude(reporter=None).values_list("reporter", flat=True)):
        Notice.objects.create(user_id=reporter, kind=Notice.Kind.REPORT_HANDLED)
        news.publish(news.UserChanged(reporter))
    still_open.update(handled_at=timezone.now())


@contextmanager
def _audited(
    moderator: User,
    action: AuditEntry.Action,
    subject: str,
    reason: str,
    over: User | None = None,
    until: datetime | None = None,
) -> Iterator[None]:
    access.require_moderator(moderator, over)
    if not reason.strip():
        raise Malformed("no_reason", _("Give a reason."))
    with transaction.atomic():
        yield
        AuditEntry.objects.create(
            moderator=moderator.username, action=action, subject=subject.strip(), reason=reason, until=until
        )


def _sanction(user: User, kind: Sanction.Kind, reason: str, **details: object) -> None:
    _apply_sanctions(user.sanctions.create(kind=kind, reason=reason, **details), Notice.Kind.SANCTIONED)


def _apply_sanctions(changed: Sanction, notice: Notice.Kind) -> None:
    user = changed.user
    ends = dict(Sanction.objects.in_force().filter(user=user).values_list("kind").annotate(Max("until")))
    user.muted_until, user.banned_until = ends.get(Sanction.Kind.MUTE), ends.get(Sanction.Kind.BAN)
    user.save(update_fields=["muted_until", "banned_until"])
    user.notices.create(kind=notice, sanction=changed)
    news.publish(news.UserChanged(user.pk))
