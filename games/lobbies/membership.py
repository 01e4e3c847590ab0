"""Opening, joining and leaving lobbies. Asking twice for any of these does no more than asking once."""

import secrets
from datetime import timedelta
from itertools import count
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.names import BOT_NAMES
from games import access, news
from games.access.door import require_welcome
from games.bots import LEVELS
from games.engine.state import MAX_PLAYERS
from games.errors import Conflict, Malformed, TooFast, lazy_format
from games.models import GameNight, Lobby, Member, Program, Seat
from games.models.lobby import CODE_ALPHABET, CODE_LENGTH, new_slug
from games.models.program import API_LEVEL
from games.people import notices

from . import calls
from .editing import editing

OPEN_LOBBIES_A_HOST = 5
MOST_GATHERED = 4 * MAX_PLAYERS
PUBLIC_TURN_SECONDS = 30
SAME_LOBBY_WITHIN = timedelta(minutes=10)


@transaction.atomic
def create(user: User, bots: tuple[str, ...] = (), **options: Any) -> Lobby:
    """Open a lobby with this user in it. They host it, unless ``options`` name another host."""
    hosting = Lobby.objects.filter(host=user, status=Lobby.Status.OPEN)
    if settings.RATE_LIMITED and hosting.count() >= OPEN_LOBBIES_A_HOST:
        message = _("You already host %(limit)d open lobbies. Start or leave one first.")
        raise TooFast("too_many_lobbies", lazy_format(message, limit=OPEN_LOBBIES_A_HOST))
    defaults = {"host": user, "title_author_id": user.pk}
    with editing(_with_free_code(Lobby(**defaults | options)).pk) as lobby:
        seat_person(lobby, user)
        for level in bots:
            seat_bot(lobby, level)
        if lobby.public and not lobby.is_rematch:
            calls.call_volunteers(lobby, user)
    return lobby


def open_lobby(**options: Any) -> Lobby:
    """With nobody in it. The first to come will host it."""
    with editing(_with_free_code(Lobby(**options)).pk) as lobby:
        return lobby


def just_opened_alike(user: User, **options: Any) -> Lobby | None:
    """The lobby that this form has already opened, if its host went Back and nobody has come yet."""
    recent = user.memberships.filter(
        lobby__host=user, lobby__is_quick=False, lobby__created_at__gt=timezone.now() - SAME_LOBBY_WITHIN
    )
    for lobby in (member.lobby for member in recent.select_related("lobby")):
        is_alike = all(getattr(lobby, name) == value for name, value in options.items())
        if is_alike and lobby.members.exclude(user=None).count() == 1:
            return lobby
    return None


def join(lobby_id: int, user: User) -> None:
    with editing(lobby_id) as lobby:
        if not lobby.members.filter(user=user).exists():
            seat_person(lobby, user)
            lobby.seen_at = timezone.now()


def leave(lobby_id: int, user: User) -> None:
    with editing(lobby_id, must_be_open=False) as lobby:
        if lobby.status == Lobby.Status.OPEN:
            unseat(lobby, user.pk)
        elif user.seats.filter(game=lobby_id).exists():
            raise Conflict("not_open", _("The game has already started."))


def contribute(lobby_id: int, user: User, contribution: str) -> None:
    """Take a browser's randomness for the shuffle. Only its first offer counts, and only before the deal."""
    if not contribution:
        raise Malformed("contribution", _("A contribution is 32 lower-case hexadecimal digits."))
    with editing(lobby_id, must_be_open=False) as lobby:
        access.require_present(user, lobby)
        lobby.members.filter(user=user, contribution="").update(contribution=contribution)


def share_device(lobby_id: int, user: User, other: User) -> None:
    """Seat someone who will play on this user's device. A device holds two people at a table."""
    with editing(lobby_id) as lobby:
        access.require_may_share_device(user, lobby)
        if not lobby.members.filter(user=other).exists():
            seat_person(lobby, other)
        pair = lobby.members.filter(user__in=[user, other])
        if lobby.members.filter(
            shared_device__in=pair.exclude(shared_device="").values("shared_device")
        ).exclude(pk__in=pair):
            raise Conflict("device_full", _("A device can hold two players."))
        pair.update(shared_device=new_slug())
        if lobby.host_id == other.pk:  # it is this user's page that shows the buttons
            lobby.host_id = user.pk


# The steps below are for a lobby that is being edited.


def has_room(lobby: Lobby, members: list[Member] | tuple[Member, ...]) -> bool:
    """Whether one more person can sit. At a private lobby they replace a bot, or else it grows.

    A group's lobby gathers enough people for several tables.
    """
    if lobby.public:
        return len(members) < lobby.size
    return sum(member.user_id is not None for member in members) < (
        MOST_GATHERED if lobby.group_id else MAX_PLAYERS
    )


def seat_person(lobby: Lobby, user: User) -> None:
    require_welcome(user, lobby)
    members = list(lobby.members.all())
    if not has_room(lobby, members):
        raise Conflict("full", _("Sorry, the last seat has just been taken."))
    if len(members) >= lobby.size:
        if bots := [member for member in members if member.bot]:
            min(reversed(bots), key=lambda bot: bot.program_id is not None).delete()  # a built-in one first
        else:
            lobby.size = min(lobby.size + 1, MAX_PLAYERS)
    calls.call_back(lobby, members)
    _add_member(lobby, user=user)
    if not lobby.host_id:
        lobby.host_id = user.pk
        if lobby.group_id:  # it opened by itself, and only now has someone to play with
            calls.call_group(lobby, user)
    notices.withdraw(user=user.pk, path=lobby.get_absolute_url())
    news.publish(news.UserChanged(user.pk))
    _note_rematch_answer(lobby, user.pk, declined=False)


def seat_bot(lobby: Lobby, level: str) -> None:
    if level not in LEVELS:
        raise Malformed("level", _("There is no bot of that level."))
    _require_a_free_seat(lobby)
    taken = set(lobby.members.values_list("bot_name", flat=True))
    _add_member(lobby, bot=level, bot_name=next(name for name in BOT_NAMES if name not in taken))


def seat_program(lobby: Lobby, program: Program) -> None:
    _require_a_free_seat(lobby)
    _add_member(lobby, bot=API_LEVEL, bot_name=str(program), program=program)
    news.publish(news.UserChanged(program.owner_id))  # which its stream listens for


def _require_a_free_seat(lobby: Lobby) -> None:
    if lobby.members.count() >= lobby.size:
        raise Conflict("full", _("Sorry, the last seat has just been taken."))


def unseat(lobby: Lobby, user_id: int, notice: Notice.Kind | None = None) -> None:
    """Take someone out, telling them why if it was not their choice. The last one out closes the lobby."""
    lobby.members.filter(user=user_id).delete()
    _note_rematch_answer(lobby, user_id, declined=True)
    calls.after_departure(lobby, user_id)
    if notice:
        notices.tell(user_id, notice, path=lobby.get_absolute_url())
    news.publish(news.UserChanged(user_id))
    if not (successor := lobby.members.exclude(user=None).order_by("away", "pk").first()):
        if not lobby.is_rematch and GameNight.objects.under_way().filter(group=lobby.group_id or 0).exists():
            lobby.host_id = None  # others have been called to it
        else:
            close(lobby)
    elif lobby.host_id == user_id:
        make_host(lobby, successor)


def make_host(lobby: Lobby, member: Member) -> None:
    lobby.host_id, lobby.last_change = member.user_id, Lobby.Change.HOST


def close(lobby: Lobby) -> None:
    lobby.status, lobby.code = Lobby.Status.CLOSED, None
    for user_id in lobby.members.exclude(user=None).values_list("user", flat=True):
        news.publish(news.UserChanged(user_id))
    lobby.members.all().delete()


def _add_member(lobby: Lobby, **fields: Any) -> None:
    taken = set(lobby.members.values_list("position", flat=True))
    lobby.members.create(position=next(n for n in count() if n not in taken), **fields)


def _note_rematch_answer(lobby: Lobby, user_id: int, declined: bool) -> None:
    if lobby.is_rematch:
        Seat.objects.filter(user=user_id, game__lobby__rematch=lobby).update(declined_rematch=declined)


def _with_free_code(lobby: Lobby) -> Lobby:
    while True:
        lobby.code = "".join(secrets.choice(CODE_ALPHABET) for _letter in range(CODE_LENGTH))
        try:
            with transaction.atomic():
                lobby.save()
                return lobby
        except IntegrityError:
            if not Lobby.objects.filter(code=lobby.code).exists():
                raise
