import logging

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.slow_work import release_connection
from games import access
from games.models import ChatMessage, Lobby, PlayerGroup, Report, Tournament

from .rights import GROUP_NAME

LINES_AROUND = 10
logger = logging.getLogger(__name__)


def file_report(
    reporter: User,
    accused: User,
    about: str,
    reason: str,
    message: ChatMessage | None,
    lobby: Lobby | None,
    title_shown: str = "",
    named: PlayerGroup | Tournament | None = None,
) -> Report:
    access.require_may_report(reporter, accused, message, lobby)
    lobby = message.lobby if message else lobby
    return Report.objects.create(
        reporter=reporter,
        accused=accused,
        accused_name=accused.full_label,
        title=title_shown or (lobby.title if lobby else ""),
        about=about,
        reason=reason,
        message=message,
        lobby=lobby,
        group=named if isinstance(named, PlayerGroup) else None,
        tournament=named if isinstance(named, Tournament) else None,
        evidence=_chat_around(lobby, message) if lobby else [],
    )


def is_waiting(
    reporter: User, accused: User, about: str, reason: str, message: ChatMessage | None, lobby: Lobby | None
) -> bool:
    """Whether this very report is already waiting, as when its form is sent again after Back."""
    same = {"about": about, "reason": reason, "message": message, "lobby": lobby}
    return Report.objects.filter(reporter=reporter, accused=accused, handled_at=None, **same).exists()


def _chat_around(lobby: Lobby, message: ChatMessage | None) -> list[dict[str, object]]:
    chat = lobby.messages.select_related("author")
    before = (chat.filter(pk__lte=message.pk) if message else chat).order_by("-pk")[: LINES_AROUND + 1]
    after = chat.filter(pk__gt=message.pk).order_by("pk")[:LINES_AROUND] if message else chat.none()
    return [
        {
            "author": line.author.full_label,
            "text": line.text,
            "phrase": line.phrase,
            "at": line.created_at.isoformat(),
            "reported": line == message,
        }
        for line in [*reversed(before), *after]
    ]


def tell_moderators(report: Report, link: str) -> None:
    staff = User.objects.filter(
        Q(groups__name=GROUP_NAME) | Q(is_superuser=True), is_staff=True, is_active=True
    )
    if report.accused and not access.is_owner(report.accused):
        staff = staff.exclude(pk=report.accused.pk)
    with translation.override(settings.LANGUAGE_CODE):
        subject = _("[Crazy 8] A new report")
        body = _("%(name)s has been reported. Read the report at %(link)s") % {
            "name": report.accused_name,
            "link": link,
        }
    addresses = set(staff.exclude(email="").values_list("email", flat=True))
    release_connection()
    try:
        send_mass_mail([(subject, body, None, [address]) for address in sorted(addresses)])
    except OSError as error:
        logger.error("Could not tell the moderators of a report: %s", error)
