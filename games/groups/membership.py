"""Making, joining and leaving groups. Asking twice for any of these does no more than asking once."""

from dataclasses import asdict
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Block, Notice, User
from accounts.names import BOT_NAMES
from games import access, news
from games.access.door import require_welcome
from games.access.groups import require_link, require_may_adopt
from games.engine import HouseRules
from games.errors import Conflict, lazy_format
from games.lobbies import membership as lobby_membership
from games.lobbies.editing import editing
from games.lobbies.rematch import require_finished
from games.locking import lock
from games.models import Display, Game, Lobby, PlayerGroup, Seat
from games.models.game import people_at
from games.people import notices
from games.play import commit, turns
from games.play.table import Player, Table
from games.results import highlights
from games.results.worth import worths_of

from .editing import editing_group

MOST_MEMBERS, GROUPS_A_PERSON = 50, 20
EARLIER_GAMES_ADOPTED = 20
SAME_GROUP_WITHIN = timedelta(minutes=10)


@transaction.atomic
def create(user: User, name: str) -> PlayerGroup:
    """A new group with this user as its organiser, or the one that they made just before going Back."""
    recent = user.group_memberships.filter(group__created_at__gt=timezone.now() - SAME_GROUP_WITHIN)
    if made := recent.filter(group__name=name, group__name_author=user).first():
        return made.group
    group = PlayerGroup.objects.create(name=name, name_author=user, rules=asdict(HouseRules()))
    admit(group, user, is_organiser=True)
    return group


@transaction.atomic
def adopt(lobby_id: int, user: User, name: str) -> PlayerGroup:
    """Make a group of a finished private game's players, with its rules, and count that game as its first.

    Earlier games of the same run of rematches come too, since the result shows their score. So do later
    ones, be they on offer, under way or over. A TV that showed the game follows the group.
    """
    run = Lobby.objects.in_run(Lobby.objects.get(pk=lobby_id).run_id)
    lock(run)
    with editing(lobby_id, must_be_open=False) as lobby:
        require_finished(lobby, user)
        if lobby.group:  # another player was quicker
            access.require_in_group_of(user.pk, lobby)
            return lobby.group
        seats = list(lobby.game.seats.select_related("user"))
        require_may_adopt(lobby, lobby.game.kind, people=sum(not seat.bot for seat in seats))
        options = {option: getattr(lobby, option) for option in PlayerGroup.TABLE_OPTIONS}
        group = PlayerGroup.objects.create(name=name, name_author=user, **options)
        lobby.group, lobby.adopted = group, True
        admit(group, user, is_organiser=True)
        for seat in seats:
            if seat.user and _would_come(seat.user, user):
                admit(group, seat.user)
        earlier = run.filter(pk__lt=lobby.pk, group=None, pk__in=user.seats.values("game"))
        for game in [
            *Game.objects.filter(lobby__in=earlier).order_by("-pk")[:EARLIER_GAMES_ADOPTED],
            lobby.game,
        ]:
            _adopt_game(group, game)
        rematch_id = lobby.rematch_id
        while rematch_id:
            rematch_id = _adopt_rematch(group, rematch_id, user)
        members = group.members.values("user")
        Display.objects.filter(lobby=lobby.run_id, added_by__in=members).update(group=group, lobby=None)
        return group


def _adopt_game(group: PlayerGroup, game: Game) -> None:
    seats, game.lobby.group = list(game.seats.all()), group
    highlights.note_highlights(game, seats)
    for seat, worth in zip(seats, worths_of(game, seats), strict=True):
        seat.points, _won, seat.unscored = worth
    Seat.objects.bulk_update(seats, ["points", "unscored", *highlights.FIELDS])
    Lobby.objects.filter(pk=game.pk).update(group=group, adopted=True)


def _would_come(player: User, organiser: User) -> bool:
    pair = (player, organiser)
    is_blocked = Block.objects.filter(blocker__in=pair, blocked__in=pair).exists()
    return not (is_blocked or player.is_banned) and player.group_memberships.count() < GROUPS_A_PERSON


def _adopt_rematch(group: PlayerGroup, rematch_id: int, organiser: User) -> int | None:
    """Its people join too. If one of them would not, it stays outside. Returns the next in the run."""
    with editing(rematch_id, must_be_open=False) as rematch:
        people = [place.user for place in people_at(rematch).select_related("user") if place.user]
        is_free = rematch.status != Lobby.Status.CLOSED and not rematch.group_id
        if not (is_free and all(_would_come(user, organiser) for user in people)):
            return None
        rematch.group = group
        for user in people:
            admit(group, user)
        if rematch.status == Lobby.Status.STARTED:
            commit.change(rematch.pk, lambda table, _now: table._replace(in_group=True))
            if (game := Game.objects.get(pk=rematch.pk)).is_over:
                rematch.adopted = True
                _adopt_game(group, game)
        return rematch.rematch_id


def join(group_id: int, user: User, invite: str) -> None:
    with editing_group(group_id) as group:
        require_link(group, invite)
        admit(group, user)


def leave(group_id: int, user: User) -> None:
    with editing_group(group_id) as group:
        take_out(group, user)


# The steps below are for a group that is being edited.


def admit(group: PlayerGroup, user: User, is_organiser: bool = False, since: datetime | None = None) -> None:
    if group.members.filter(user=user).exists():
        return
    require_welcome(user, group)
    if group.members.count() >= MOST_MEMBERS:
        raise Conflict("full", lazy_format(_("A group has at most %(limit)d members."), limit=MOST_MEMBERS))
    if user.group_memberships.count() >= GROUPS_A_PERSON:
        message = _("A person can belong to at most %(limit)d groups.")
        raise Conflict("too_many_groups", lazy_format(message, limit=GROUPS_A_PERSON))
    group.members.create(user=user, is_organiser=is_organiser, joined_at=since or timezone.now())
    news.publish(news.UserChanged(user.pk))
    notices.withdraw(user=user.pk, path=group.get_absolute_url())


def take_out(group: PlayerGroup, user: User) -> None:
    """They lose their places at its tables and their TVs. Their score comes back if they do."""
    group.members.filter(user=user).delete()
    group.displays.filter(added_by=user).delete()
    for lobby_id in (
        group.lobbies.unfinished().filter(tournament=None).order_by("pk").values_list("pk", flat=True)
    ):
        with editing(lobby_id, must_be_open=False) as lobby:
            if lobby.status == Lobby.Status.STARTED:
                commit.change(lobby_id, partial(_replace_with_a_bot, user.pk))
                lobby.host_id = None if lobby.host_id == user.pk else lobby.host_id
            elif lobby.host_id == user.pk or lobby.members.filter(user=user).exists():
                lobby_membership.unseat(lobby, user.pk)
            notices.withdraw(user=user.pk, path=lobby.get_absolute_url())
    notices.withdraw(user=user.pk, path__startswith=group.get_absolute_url())
    keep_an_organiser(group)
    news.publish(news.UserChanged(user.pk))


def _replace_with_a_bot(user_id: int, table: Table, _now: float) -> Table:
    """Not a stand-in, from whom they could take the seat back."""
    if (seat := table.seat_of(user_id)) is None or table.is_over:
        return table
    name = next(name for name in BOT_NAMES if name not in [player.name for player in table.players])
    table = table.with_player(seat, **Player(None, name, bot=turns.STAND_IN_LEVEL)._asdict())
    return turns.after_departure(table, seat)


def keep_an_organiser(group: PlayerGroup) -> None:
    """If none is left who can act, the member who has played most becomes one."""
    able = group.members.exclude(user__banned_until__gt=timezone.now())
    if not able.filter(is_organiser=True).exists():
        games = Count("user__seats", filter=Q(user__seats__game__lobby__group=group))
        if successor := able.annotate(games=games).order_by("-games", "pk").first():
            appoint(group, successor.user_id)


def appoint(group: PlayerGroup, user_id: int) -> None:
    if group.members.filter(user=user_id, is_organiser=False).update(is_organiser=True):
        notices.tell(user_id, Notice.Kind.NOW_ORGANISER, group.get_absolute_url(), subject=group.name)
