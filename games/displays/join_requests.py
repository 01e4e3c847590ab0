"""Someone scans a display's QR code and asks to join. A host or an organiser answers."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import news
from games.access import has_place
from games.access.displays import require_display, require_may_admit, who_may_admit
from games.access.door import require_welcome
from games.errors import Conflict, TooFast
from games.groups import membership as group_membership
from games.groups.editing import editing_group, locked_group
from games.lobbies import membership
from games.lobbies.latecomers import offers_a_seat
from games.lobbies.state import load_lobby_and_table
from games.models import Display, JoinRequest, Lobby
from games.models.place import Place
from games.people import notices

from . import pairing
from .following import lobby_shown_by

REQUEST_LASTS = timedelta(hours=1)  # a refusal too, so that nobody can pester the host
MOST_WAITING = 10  # for one display


def recent() -> QuerySet[JoinRequest]:
    return JoinRequest.objects.filter(created_at__gt=timezone.now() - REQUEST_LASTS)


def request_gone() -> Conflict:
    message = _(
        "Nobody was let in: that request was refused, is too old, or its TV is gone. Send them the link."
    )
    return Conflict("request_gone", message)


def display_at(token: str) -> Display:
    return require_display(pairing.connected().filter(token=token, tournament=None).first())


def place_shown(display: Display) -> Place:
    return display.group or lobby_shown_by(display) or display.place


def standing(display: Display, user_id: int) -> tuple[str, str]:
    """The answer that they have had, if they have asked, and where they may now go, if anywhere."""
    asked = recent().filter(display=display, user=user_id).first()
    answer = asked.answer if asked else ""
    # Read first, so that someone who is let in between two readings is still led to their seat.
    is_member = display.group is not None and display.group.members.filter(user=user_id).exists()
    if user_id and (lobby := lobby_shown_by(display)):
        lobby_state, table = load_lobby_and_table(lobby.slug)
        is_admitted = answer == JoinRequest.Answer.ADMITTED and not display.group
        if has_place(user_id, lobby_state, table) or (is_admitted and offers_a_seat(lobby_state, table)):
            return answer, lobby.get_absolute_url()
    if display.group and is_member:
        return answer, display.group.get_absolute_url()
    return answer, ""


@transaction.atomic
def ask(display: Display, user: User) -> None:
    require_welcome(user, place_shown(display))
    if not (request := recent().filter(display=display, user=user).first()):
        if recent().filter(display=display, answer=JoinRequest.Answer.WAITING).count() >= MOST_WAITING:
            raise TooFast("too_many_requests", _("Too many people are waiting. Try again in a few minutes."))
        fresh = {"answer": JoinRequest.Answer.WAITING, "created_at": timezone.now()}
        request, _created = display.join_requests.update_or_create(user=user, defaults=fresh)
    call_admitters(request)


def call_admitters(request: JoinRequest) -> None:
    """Tell whoever can answer now. The waiting page repeats this, since a host may leave meanwhile."""
    if request.answer == JoinRequest.Answer.WAITING:
        told = who_may_admit(request, lobby_shown_by(request.display))
        notices.tell_each(told, Notice.Kind.ASKS_TO_JOIN, request.answer_path, subject=str(request.user))


@transaction.atomic
def answer(request: JoinRequest, user: User, admitted: bool) -> None:
    """The first answer stands. Outside a group, being admitted is being told the table's address."""
    display, lobby = request.display, lobby_shown_by(request.display)
    if display.group_id:
        locked_group(display.group_id)
    require_may_admit(user, request, lobby)
    notices.withdraw(kind=Notice.Kind.ASKS_TO_JOIN, path=request.answer_path)
    news.publish(news.UserChanged(request.user_id))
    given = JoinRequest.Answer.ADMITTED if admitted else JoinRequest.Answer.REFUSED
    waiting = recent().filter(pk=request.pk, answer=JoinRequest.Answer.WAITING)
    if not waiting.update(answer=given):
        if admitted and not recent().filter(pk=request.pk, answer=given).exists():
            raise request_gone()
        return
    if not admitted:
        return
    if display.group_id:
        with editing_group(display.group_id) as group:
            group_membership.admit(group, request.user)
    if lobby and lobby.status == Lobby.Status.OPEN and membership.has_room(lobby, list(lobby.members.all())):
        membership.join(lobby.pk, request.user)
