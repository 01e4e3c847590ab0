"""What moderators can do. Each action needs a reason, and is written to the audit log with it.

A new action needs a member of ``AuditEntry.Action``, a function here, and an entry in both
``Case.choices`` and ``Case.act`` in ``admin/case_file.py``.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, Sanction, User
from accounts.models.sanction import FOR_GOOD, apply_sanctions
from accounts.names import free_handle, guest_handle
from games import access, news
from games.errors import Conflict, Malformed
from games.groups.editing import editing_group
from games.lobbies import membership
from games.lobbies.editing import editing
from games.locking import lock_tables_of
from games.models import AuditEntry, ChatMessage, Claim, Game, Lobby, PlayerGroup, Program, Report, Tournament
from games.people import leaving, names, notices, programs, vouching
from games.play import commit
from games.play.table import Table
from games.tournaments import entrants, heats
from games.tournaments.editing import editing_tournament

ModeratorAction = AuditEntry.Action


def dismiss(moderator: User, reports: QuerySet[Report], reason: str) -> None:
    for report in reports.filter(handled_at=None):
        access.require_may_dismiss(moderator, report.accused)
        with _audited(moderator, ModeratorAction.DISMISS, f"#{report.pk} {report.accused_name}", reason):
            mark_handled(Report.objects.filter(pk=report.pk))


def hide_message(moderator: User, message: ChatMessage, reason: str, close_reports: bool = True) -> None:
    """Only reports about the message itself are closed. One about a name or conduct still needs reading."""
    subject = f"#{message.pk} {message.author.full_label}"  # not its text, which must not outlive the chat
    with (
        _audited(moderator, ModeratorAction.HIDE, subject, reason, message.author),
        editing(message.lobby_id, must_be_open=False),
    ):
        ChatMessage.objects.filter(pk=message.pk).update(hidden=True)
        notices.tell(message.author_id, Notice.Kind.MESSAGE_HIDDEN, reason=reason)
        if close_reports:
            mark_handled(Report.objects.filter(message=message, about=Report.About.MESSAGE))


def warn(moderator: User, user: User, reason: str) -> None:
    with _audited(moderator, ModeratorAction.WARN, user.full_label, reason, user):
        _sanction(user, Sanction.Kind.WARNING, reason)


def mute(moderator: User, user: User, reason: str, duration: timedelta | None) -> None:
    """A duration of None is for good."""
    until = timezone.now() + duration if duration else FOR_GOOD
    with _audited(moderator, ModeratorAction.MUTE, user.full_label, reason, user, until):
        _sanction(user, Sanction.Kind.MUTE, reason, until=until)


def ban(moderator: User, user: User, reason: str, duration: timedelta | None) -> None:
    until = timezone.now() + duration if duration else FOR_GOOD
    with _audited(moderator, ModeratorAction.BAN, user.full_label, reason, user, until):
        _sanction(user, Sanction.Kind.BAN, reason, until=until)
        leaving.withdraw(user)


def reset_name(moderator: User, user: User, reason: str) -> None:
    """Replace both their names. A guest's handle is random already."""
    name = free_handle(str(_("Player")), digits=4)
    with _audited(moderator, ModeratorAction.RENAME, f"{user.full_label} → {name}", reason, user):
        former_handle = None if user.is_guest else user.name_key
        _sanction(
            user,
            Sanction.Kind.RENAME,
            reason,
            former_name=former_handle,
            former_display_name=user.display_name,
        )
        names.clear_titles_naming(user)
        user.username, user.display_name = guest_handle() if user.is_guest else name, name
        user.save(update_fields=["username", "display_name"])
        entrants.reset_entry_names(user)
        names.show_new_name(user)
        for program in user.programs.all():
            programs.relabel(program, str(program))


def revoke_bot(moderator: User, program: Program, reason: str) -> None:
    """It is deleted with its name and its rating, and its owner is warned."""
    with _audited(moderator, ModeratorAction.REVOKE_BOT, str(program), reason, program.owner):
        programs.delete(program)
        _sanction(program.owner, Sanction.Kind.WARNING, f"{program}: {reason}")


def reset_title(moderator: User, lobby: Lobby, reason: str) -> None:
    """Its rematches have copied the title, and lose it too."""
    author = lobby.title_author or lobby.host
    if not lobby.title:
        raise Conflict("no_title", _("That table has no title."))
    with _audited(moderator, ModeratorAction.RESET_TITLE, f"#{lobby.pk} {lobby.title}", reason, author):
        same = Lobby.objects.filter(title=lobby.title, title_author=lobby.title_author)
        names.clear_titles(same.values_list("pk", flat=True) if lobby.title_author else [lobby.pk])
        if author:
            notices.tell(author.pk, Notice.Kind.TITLE_RESET, reason=reason)


def reset_group_name(moderator: User, group: PlayerGroup, reason: str) -> None:
    """Its call link goes too, being the only other text of its own."""
    author = group.name_author
    subject = f"group #{group.pk} {group.name}"
    with (
        _audited(moderator, ModeratorAction.RESET_GROUP, subject, reason, author),
        editing_group(group.pk) as locked,
    ):
        locked.name = locked.call_link = ""
        if author:
            notices.tell(author.pk, Notice.Kind.GROUP_RESET, reason=reason)


def reset_event_name(moderator: User, tournament: Tournament, reason: str) -> None:
    author, subject = tournament.organiser, f"event #{tournament.pk} {tournament.name}"
    with (
        _audited(moderator, ModeratorAction.RESET_EVENT, subject, reason, author),
        editing_tournament(tournament.pk) as locked,
    ):
        locked.name = ""
        if author:
            notices.tell(author.pk, Notice.Kind.GROUP_RESET, reason=reason)


def end_event(moderator: User, tournament: Tournament, reason: str) -> None:
    subject = f"event #{tournament.pk} {tournament.name}"
    with (
        _audited(moderator, ModeratorAction.END_EVENT, subject, reason),
        editing_tournament(tournament.pk) as locked,
    ):
        if locked.is_over:
            raise Conflict("over", _("This event is over."))
        heats.finish(locked)


def lift(moderator: User, sanction: Sanction, reason: str) -> None:
    with _audited(
        moderator,
        ModeratorAction.LIFT,
        f"{sanction.user.full_label} ({sanction.kind})",
        reason,
        sanction.user,
    ):
        if not Sanction.objects.in_force().filter(pk=sanction.pk).update(lifted_at=timezone.now()):
            raise Conflict("not_in_force", _("That sanction is not in force."))
        sanction.user.notices.filter(sanction=sanction).delete()
        apply_sanctions(sanction.user)
        if not Sanction.objects.in_force().filter(user=sanction.user, kind=sanction.kind).exists():
            notices.tell(sanction.user_id, Notice.Kind.LIFTED, sanction=sanction)
        news.publish(news.UserChanged(sanction.user_id))


def close_lobby(moderator: User, lobby: Lobby, reason: str) -> None:
    subject = f"#{lobby.pk} {lobby.title}"
    with _audited(moderator, ModeratorAction.CLOSE_LOBBY, subject, reason), editing(lobby.pk) as locked:
        membership.close(locked)


def end_game(moderator: User, game: Game, reason: str) -> None:
    def stop(table: Table, _now: float) -> Table:
        if table.is_over:
            raise Conflict("game_over", _("The game is over."))
        return table._replace(status=Game.Status.STOPPED)

    with _audited(moderator, ModeratorAction.END_GAME, f"#{game.pk}", reason):
        commit.change(game.pk, stop)


def vouch(owner: User, claim: Claim, reason: str) -> None:
    """The last resort, for a guest whom nobody in their group, event or game can vouch for."""
    subject = f"{claim.person.full_label}: {claim.place._meta.model_name} #{claim.place.pk}"
    with _audited(owner, ModeratorAction.VOUCH, subject, reason, claim.person):
        vouching.confirm_as_owner(claim.token, owner)


def mark_handled(reports: QuerySet[Report]) -> None:
    """Close reports and tell those who made them."""
    still_open = reports.filter(handled_at=None)
    for reporter in set(still_open.exclude(reporter=None).values_list("reporter", flat=True)):
        notices.tell(reporter, Notice.Kind.REPORT_HANDLED)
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
        if over:
            lock_tables_of(over)
        yield
        AuditEntry.objects.create(
            moderator=moderator.username, action=action, subject=subject.strip(), reason=reason, until=until
        )


def _sanction(user: User, kind: Sanction.Kind, reason: str, **details: object) -> None:
    sanction = user.sanctions.create(kind=kind, reason=reason, **details)
    user.notices.filter(kind=Notice.Kind.LIFTED, sanction__kind=kind).delete()  # no longer true
    apply_sanctions(user)
    notices.tell(user.pk, Notice.Kind.SANCTIONED, sanction=sanction)
