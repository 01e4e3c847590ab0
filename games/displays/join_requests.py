"""Someone scans a display's QR code and asks to join. A host or an organiser answers."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import access
from games.access.displays import require_may_admit, who_may_admit
from games.access.groups import require_not_removed
from games.errors import TooFast
from games.groups import membership as group_membership
from games.groups.editing import editing_group, locked_group
from games.lobbies import membership, notices
from games.models import Display, JoinRequest, Lobby

from .following import lobby_shown_by

REQUEST_LASTS = timedelta(hours=1)  # a refusal too, so that nobody can pester the host
MOST_WAITING = 10  # for one display


def recent() -> QuerySet[JoinRequest]:
    return JoinRequest.objects.filter(created_at__gt=timezone.now() - REQUEST_LASTS)


@transaction.atomic
def ask(display: Display, user: User) -> None:
    """Asking again reminds whoever can answer now, since a host may have left."""
    lobby = lobby_shown_by(display)
    if display.group:
        require_not_removed(user, display.group)
    elif lobby:
        access.require_welcome(user, lobby)
    if not (request := recent().filter(display=display, user=user).first()):
        if recent().filter(display=display, answer=JoinRequest.Answer.WAITING).count() >= MOST_WAITING:
            raise TooFast("too_many_requests", _("Too many people are waiting. Try again in a few minutes."))
        fresh = {"answer": JoinRequest.Answer.WAITING, "created_at": timezone.now()}
        request, _created = display.join_requests.update_or_create(user=user, defaults=fresh)
    if request.answer == JoinRequest.Answer.WAITING:
        for user_id in who_may_admit(display, lobby):
            notices.tell(user_id, Notice.Kind.ASKS_TO_JOIN, request.answer_path, subject=str(user))


@transaction.atomic
def answer(request: JoinRequest, user: User, admitted: bool) -> None:
    """The first answer stands. Outside a group, being admitted is being told the table's address."""
    display, lobby = request.display, lobby_shown_by(request.display)
    if display.group_id:
        locked_group(display.group_id)
    require_may_admit(user, display, lobby)
    notices.withdraw_from_all(Notice.Kind.ASKS_TO_JOIN, path=request.answer_path)
    given = JoinRequest.Answer.ADMITTED if admitted else JoinRequest.Answer.REFUSED
    waiting = recent().filter(pk=request.pk, answer=JoinRequest.Answer.WAITING)
    if not (waiting.update(answer=given) and admitted):
        return
    if display.group_id:
        with editing_group(display.group_id) as group:
            group_membership.admit(group, request.user)
    if lobby and lobby.status == Lobby.Status.OPEN and membership.has_room(lobby, list(lobby.members.all())):
        membership.join(lobby.pk, request.user)
