"""Opening, joining and leaving lobbies."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Count, F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.names import BOT_NAMES
from games import access, news
from games.bots import LEVELS
from games.errors import Conflict, Malformed, RequestError, TooFast, lazy_format
from games.models import Lobby, Member
from games.models.lobby import CODE_ALPHABET, CODE_LENGTH, LISTED_WHILE_SEEN

OPEN_LOBBIES_A_HOST = 5
PUBLIC_TURN_SECONDS = 30


@contextmanager
def editing(lobby_id: int, must_be_open: bool = True) -> Iterator[Lobby]:
    """Lock a lobby for a change. Afterwards, save it with a new revision and publish the news."""
    with transaction.atomic():
        lobby = Lobby.objects.select_for_update(no_key=True).get(pk=lobby_id)
        was_open = lobby.status == Lobby.Status.OPEN
        if must_be_open and not was_open:
            raise Conflict("not_open", _("This lobby is no longer open."))
        yield lobby
        lobby.revision += 1
        lobby.save()
        news.publish(news.LobbyChanged(lobby.pk))
        if lobby.public and was_open:
            news.publish(news.ListingChanged())


@transaction.atomic
def create(host: User, bots: tuple[str, ...] = (), **options: Any) -> Lobby:
    hosting = Lobby.objects.filter(host=host, status=Lobby.Status.OPEN)
    if settings.RATE_LIMITED and hosting.count() >= OPEN_LOBBIES_A_HOST:
        message = _("You already host %(limit)d open lobbies. Start or leave one first.")
        raise TooFast("too_many_lobbies", lazy_format(message, limit=OPEN_LOBBIES_A_HOST))
    with editing(_with_free_code(Lobby(host=host, **options)).pk) as lobby:
        lobby.members.create(user=host)
        for level in bots:
            seat_bot(lobby, level)
    return lobby


def join(lobby_id: int, user: User) -> None:
    with editing(lobby_id) as lobby:
        if lobby.members.filter(user=user).exists():
            return
        access.require_welcome(user, lobby)
        bot = lobby.members.filter(user=None).last()
        if bot and not lobby.public and lobby.members.count() >= lobby.size:
            bot.delete()  # an invited friend comes before a bot
        _require_room(lobby)
        lobby.members.create(user=user)
        lobby.seen_at = timezone.now()


def quick_game(user: User) -> Lobby:
    """Join the fullest public lobby that has room, or open one."""
    listed = Lobby.objects.listed()
    if mine := listed.filter(members__user=user).first():
        return mine
    friendly = listed.exclude(access.unwelcoming(user)).exclude(host__in=user.blocks.values("blocked"))
    with_room = friendly.annotate(taken=Count("members")).filter(taken__lt=F("size"))
    for lobby in with_room.order_by(F("size") - F("taken"), "-taken", "pk")[:5]:
        try:
            join(lobby.pk, user)
        except RequestError:  # filled or started since it was listed
            continue
        return lobby
    return create(user, turn_seconds=PUBLIC_TURN_SECONDS)


def leave(lobby_id: int, user: User) -> None:
    with editing(lobby_id) as lobby:
        lobby.members.filter(user=user).delete()
        if lobby.host_id == user.pk:
            pass_hosting(lobby)


def pass_hosting(lobby: Lobby) -> None:
    if next_host := lobby.members.exclude(user=None).first():
        lobby.host_id = next_host.user_id
    else:
        close(lobby)


def close(lobby: Lobby) -> None:
    lobby.status, lobby.code = Lobby.Status.CLOSED, None
    lobby.members.all().delete()


def add_bot(lobby_id: int, user: User, level: str) -> None:
    with editing(lobby_id) as lobby:
        access.require_host(user, lobby)
        seat_bot(lobby, level)


def remove(lobby_id: int, user: User, member_id: int) -> None:
    with editing(lobby_id) as lobby:
        access.require_host(user, lobby)
        if member := lobby.members.exclude(user=user).filter(pk=member_id).first():
            if member.user_id:
                lobby.removed.add(member.user_id)
            member.delete()


def contribute(lobby_id: int, user: User, contribution: str) -> None:
    """Take a browser's randomness for the shuffle. Only its first offer counts, and only before the deal."""
    with editing(lobby_id, must_be_open=False) as lobby:
        access.require_present(user, lobby)
        lobby.members.filter(user=user, contribution="").update(contribution=contribution)


def redraw_lobbies_of(user: User) -> None:
    """After a change to a user that their tables show, those where people linger after a game included."""
    waiting = Member.objects.filter(user=user).values_list("lobby", flat=True)
    lingering = Q(game__lobby__seen_at__gt=timezone.now() - LISTED_WHILE_SEEN)
    playing = user.seats.filter(Q(place=None) | lingering).values_list("game", flat=True)
    for lobby_id in sorted({*waiting, *playing}):
        with editing(lobby_id, must_be_open=False):
            pass


def seat_bot(lobby: Lobby, level: str) -> None:
    if level not in LEVELS:
        raise Malformed("level", _("There is no bot of that level."))
    _require_room(lobby)
    taken = set(lobby.members.values_list("bot_name", flat=True))
    lobby.members.create(bot=level, bot_name=next(name for name in BOT_NAMES if name not in taken))


def _require_room(lobby: Lobby) -> None:
    if lobby.members.count() >= lobby.size:
        raise Conflict("full", _("Sorry, the last seat has just been taken."))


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
