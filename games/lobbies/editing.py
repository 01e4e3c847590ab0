"""The one way to change a lobby."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.presence import awaited_since
from games import news
from games.errors import Conflict
from games.models import Lobby, Member
from games.models.lobby import LobbyQuerySet
from games.people import notices

from . import waiting


@contextmanager
def editing(lobby_id: int, must_be_open: bool = True) -> Iterator[Lobby]:
    """Lock a lobby for a change. Afterwards, save it with a new revision and publish the news."""
    with transaction.atomic():
        lobby = Lobby.objects.select_for_update(no_key=True).get(pk=lobby_id)
        was_open = lobby.status == Lobby.Status.OPEN
        if must_be_open and not was_open:
            raise Conflict("not_open", _("This lobby is no longer open."))
        yield lobby
        if was_open:
            members, now = list(lobby.members.all()), timezone.now()
            lobby.anyone_may_start = waiting.anyone_may_start(lobby, members, now)
            lobby.starts_at = waiting.countdown_end(lobby, members, now)
            lobby.due_at = waiting.next_review(lobby, members, now)
            if lobby.public:
                news.publish(news.ListingChanged())
            if lobby.group_id:
                news.publish(news.GroupChanged(lobby.group_id))
            if (lobby.group_id or lobby.public) and lobby.status != Lobby.Status.OPEN:
                calls = (Notice.Kind.TABLE_OPENED, Notice.Kind.GAME_WANTED, Notice.Kind.PLAYER_CAME)
                notices.withdraw(kind__in=calls, path=lobby.get_absolute_url())
            if lobby.is_rematch:
                # After the commit, since a rematch is opened with the earlier lobby locked first.
                transaction.on_commit(partial(_redraw_lobby_before, lobby.pk))
        lobby.revision += 1
        lobby.save()
        news.publish(news.LobbyChanged(lobby.pk))


def redraw(lobby_id: int) -> None:
    """Make a lobby's pages read it again, after a change to something else that they show."""
    Lobby.objects.filter(pk=lobby_id).update(revision=F("revision") + 1)
    news.publish(news.LobbyChanged(lobby_id))


def redraw_each(lobbies: LobbyQuerySet) -> None:
    """``redraw`` for those of a group's or an event's lobbies that a page may be showing."""
    lobbies.watched().update(revision=F("revision") + 1)
    for lobby_id in lobbies.unfinished().values_list("pk", flat=True):
        news.publish(news.LobbyChanged(lobby_id))


def redraw_lobbies_of(user: User) -> None:
    """After a change to a user that their tables show, those where people linger after a game included."""
    waiting_in = Member.objects.filter(user=user).values_list("lobby", flat=True)
    lingering = Q(game__lobby__seen_at__gt=awaited_since())
    playing = user.seats.filter(Q(place=None) | lingering).values_list("game", flat=True)
    for lobby_id in sorted({*waiting_in, *playing}):
        redraw(lobby_id)
    news.publish(news.ListingChanged())


def _redraw_lobby_before(rematch_id: int) -> None:
    """The finished table shows who has accepted its rematch."""
    for lobby_id in Lobby.objects.filter(rematch=rematch_id).values_list("pk", flat=True):
        redraw(lobby_id)
