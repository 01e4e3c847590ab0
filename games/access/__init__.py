"""The one place that decides who may see or do what.

Knowing a lobby's address, which cannot be guessed, is what it means to be invited to it, unless it is a
group's or an event's. The modules beside this one decide the rest about groups, events, TVs,
getting in and vouching.
Nobody, staff included, may see another seat's hand, the stock or the seed until the game is over.
"""

from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.time_zones import earliest_today
from games import places
from games.errors import Forbidden, Removed
from games.models import ChatMessage, DailyTry, Entry, Game, GroupMember, Lobby, Seat
from games.models.game import people_at
from games.models.place import Place

if TYPE_CHECKING:
    from games.lobbies.state import LobbyState
    from games.play.table import Table

MODERATE = "games.moderate"


class Viewer(NamedTuple):
    """As much of a user as a socket needs to remember."""

    user_id: int | None = None
    guest: bool = False
    moderator: bool = False
    display_id: int | None = None  # for a TV, which is given this only for the lobby that it is to show

    @classmethod
    def of(cls, user: User | AnonymousUser) -> "Viewer":
        return cls(user.pk, user.is_guest, is_moderator(user)) if user.is_authenticated else cls()


# Who someone is


def require_login(user: User | AnonymousUser) -> User:
    if not user.is_authenticated:
        raise Forbidden("anonymous", _("Log in first."))
    return user


def is_moderator(user: User | AnonymousUser) -> bool:
    return user.is_authenticated and user.is_staff and not user.is_banned and user.has_perm(MODERATE)


def is_owner(user: User | AnonymousUser) -> bool:
    """The site's owner alone sees email addresses, changes rights and acts on staff."""
    return user.is_superuser


def is_host(user_id: int | None, lobby: Lobby) -> bool:
    return user_id is not None and lobby.host_id == user_id


def has_place(user_id: int | None, lobby_state: "LobbyState", table: "Table | None") -> bool:
    """Whether they are in this lobby or seated at its game. Only they read its chat."""
    if table:
        return table.seat_of(user_id) is not None
    return lobby_state.member(user_id) is not None


def is_in_group_of(user_id: int | None, lobby: Lobby) -> bool:
    """True of everyone if the lobby belongs to no group."""
    return not lobby.group_id or GroupMember.objects.filter(group=lobby.group_id, user=user_id).exists()


def require_in_group_of(user_id: int | None, lobby: Lobby) -> None:
    if not is_in_group_of(user_id, lobby):
        raise Forbidden("not_member", _("This table is for the members of its group."))


def require_not_removed(user: User | AnonymousUser, place: Place | None) -> None:
    """For a page that they may not see, so that it says why."""
    if place and user.is_authenticated and places.removals_from(place).filter(user=user).exists():
        raise Removed


def require_present(user: User, lobby: Lobby) -> None:
    """``has_place``, asked of the database."""
    if not people_at(lobby).filter(user=user).exists():
        raise Forbidden("not_present", _("Only the players at this table can do that."))


def require_may_share_device(user: User, lobby: Lobby) -> None:
    require_present(user, lobby)
    if lobby.public:
        raise Forbidden("public", _("At a public table, each player needs their own device."))


# Seeing


def may_see_lobby(viewer: Viewer, lobby_state: "LobbyState") -> bool:
    """Who is waiting in it, and that it offers a seat."""
    is_member = viewer.user_id in lobby_state.group_members
    return not lobby_state.lobby.group_id or is_member or viewer.display_id is not None


def address_shown_to(viewer: Viewer, lobby: Lobby) -> str:
    """For the links under a result. A TV is told none, since it would let anyone take a seat unasked.

    Nor are an event's players until it ends: whoever went to a review would miss the next heat.
    """
    return "" if viewer.display_id or (lobby.tournament and not lobby.tournament.is_over) else lobby.slug


def may_watch(viewer: Viewer, table: "Table", lobby_state: "LobbyState") -> bool:
    """The table and its log, and once it is over its review and record. A TV gets only the table."""
    is_member = viewer.user_id in lobby_state.group_members and not lobby_state.lobby.adopted
    is_insider = is_member or viewer.user_id in lobby_state.entrants or viewer.display_id is not None
    return is_insider or _may_watch_outside_a_group(viewer, table)


def _may_watch_outside_a_group(viewer: Viewer, table: "Table") -> bool:
    """A daily deal or a practice game holds nothing to moderate, and would show the day's cards."""
    moderates = viewer.moderator and table.kind in Game.WITH_OTHERS
    is_open = table.public or table.shared or table.kind is Game.Kind.BOTS
    return is_open or moderates or table.seat_of(viewer.user_id) is not None


def require_may_watch(viewer: Viewer, table: "Table", lobby_state: "LobbyState") -> None:
    if not may_watch(viewer, table, lobby_state):
        raise Forbidden("private", _("This game is private."))


def require_may_review(user: User | AnonymousUser, table: "Table") -> None:
    """``may_watch``, asked of the database. The expert's game opens once one's own try has ended."""
    if table.kind is not Game.Kind.EXPERT:
        if not (_may_watch_outside_a_group(Viewer.of(user), table) or _is_insider(user, table)):
            raise Forbidden("private", _("This game is private."))
        return
    tries = Seat.objects.filter(game__daily_try__deal__expert_game=table.id, place__isnull=False)
    if not (user.is_authenticated and tries.filter(user=user).exists()):
        raise Forbidden("try_first", _("The expert’s game opens once you have played that day’s deal."))


def _is_insider(user: User | AnonymousUser, table: "Table") -> bool:
    """Whether they belong to the game's group, or have entered or organised its event."""
    if not user.is_authenticated:
        return False
    entered = Entry.objects.filter(user=user, removed=False).values("tournament")
    in_group = Q(adopted=False, group__in=user.group_memberships.values("group"))
    theirs = in_group | Q(tournament__in=entered) | Q(tournament__organiser=user)
    return Lobby.objects.filter(theirs, pk=table.id).exists()


def require_secrets_revealed(table: "Table") -> None:
    if not table.is_over:
        raise Forbidden("still_running", _("Hands and the seed stay hidden until the game is over."))


def seats_shown_on_profile(reader: User | AnonymousUser, player: User) -> Q:
    """A profile lists private games to its own player alone."""
    return Q() if reader == player else Q(game__lobby__public=True)


# Getting a seat


def may_sit_down(user: User | AnonymousUser) -> bool:
    """With guests off, those left from before can finish their games but not sit down again."""
    return settings.GUESTS_ALLOWED or (user.is_authenticated and not user.is_guest)


def require_host(user: User | AnonymousUser, lobby: Lobby) -> None:
    if not is_host(user.pk, lobby):
        raise Forbidden("not_host", _("Only the host can do that."))


def may_start(user_id: int | None, lobby: Lobby) -> bool:
    """For someone who has a place in the lobby. ``lobbies/waiting.py`` says when it is not just the host."""
    return is_host(user_id, lobby) or lobby.anyone_may_start


def require_may_start(user: User, lobby: Lobby) -> None:
    require_present(user, lobby)
    if not may_start(user.pk, lobby):
        raise Forbidden("not_host", _("Only the host can do that."))


def admits_latecomers(table: "Table") -> bool:
    """Whether someone with the address may take a bot's seat once the game has started."""
    return not table.public and table.kind is Game.Kind.REGULAR


def require_admits_latecomers(table: "Table") -> None:
    if not admits_latecomers(table):
        raise Forbidden("public", _("Seats at this table cannot change hands."))


# Playing


def require_seat(user_id: int | None, table: "Table") -> int:
    seat = table.seat_of(user_id)
    if seat is None:
        raise Forbidden("not_seated", _("You do not have a seat at this table."))
    return seat


def require_program_seat(program_id: int, table: "Table") -> int:
    seat = table.seat_of_program(program_id)
    if seat is None:
        raise Forbidden("not_seated", _("You do not have a seat at this table."))
    return seat


def require_may_leave(table: "Table") -> None:
    if table.kind is Game.Kind.DAILY:
        raise Forbidden("daily", _("A bot cannot play the daily deal for you."))


def may_pause_or_end(table: "Table") -> bool:
    """Strangers could hold each other hostage with these."""
    return table.kind is not Game.Kind.EVENT and (not table.public or table.against_bots_alone)


def require_outside_an_event(lobby: Lobby) -> None:
    if lobby.tournament_id:
        raise Forbidden("event", _("The event deals the next game itself."))


def require_may_pause_or_end(table: "Table") -> None:
    if table.kind is Game.Kind.EVENT:
        raise Forbidden("event", _("Only the organiser can pause or end an event’s games."))
    if not may_pause_or_end(table):
        raise Forbidden("public", _("Only a private game can be paused or ended early."))


def may_set_pace(table: "Table", seat: int) -> bool:
    """A person alone with bots sets their pace, and so does the host of a private table."""
    is_alone = table.against_bots_alone and table.kind is not Game.Kind.EVENT
    return is_alone or (not table.public and table.players[seat].host)


def require_may_set_pace(table: "Table", seat: int) -> None:
    if not may_set_pace(table, seat):
        raise Forbidden("not_alone", _("Only the host of a private table can set the bots’ pace."))


def may_hand_over(table: "Table", seat: int) -> bool:
    """Whether this player may give the seat on turn to a bot, once it has kept the table waiting.

    That is left to the host, unless the host is not there or is the one that everyone is waiting for.
    """
    return not table.turn_seconds and not any(
        player.host and not (player.away or player.is_automatic) and other not in (seat, table.state.turn)
        for other, player in enumerate(table.players)
    )


def require_may_hand_over(table: "Table", seat: int) -> None:
    if table.turn_seconds:
        raise Forbidden("timed", _("At this table the timer deals with absent players."))
    if not may_hand_over(table, seat):
        raise Forbidden("not_host", _("Only the host can do that."))


def may_share(user_id: int | None, table: "Table") -> bool:
    """Practice stays private, and so does a daily deal until its day is over everywhere."""
    if table.public or not table.is_over or table.seat_of(user_id) is None:
        return False
    if table.kind is Game.Kind.DAILY:
        return DailyTry.objects.filter(game=table.id, deal__day__lt=earliest_today()).exists()
    return table.kind is Game.Kind.REGULAR


def require_may_share(user_id: int | None, table: "Table") -> None:
    require_seat(user_id, table)
    require_secrets_revealed(table)
    if not (table.public or may_share(user_id, table)):
        raise Forbidden(
            "private", _("Practice stays private, and so does a daily deal until its day is over.")
        )


def require_may_nudge(table: "Table") -> None:
    if table.turn_seconds:
        raise Forbidden("timed", _("At this table the timer deals with absent players."))


# Talking


def may_type(guest: bool, lobby: Lobby) -> bool:
    return not (lobby.phrases_only or (guest and lobby.public))


def may_give_a_title(user: User | AnonymousUser) -> bool:
    return not (user.is_authenticated and user.is_muted)


def require_may_name(user: User | AnonymousUser) -> None:
    """A group, an event, or one of its players."""
    if not may_give_a_title(user):
        raise Forbidden("muted", _("A moderator has muted you, so you cannot name anything for now."))


def require_may_own_programs(user: User) -> None:
    if user.is_guest:
        raise Forbidden("guest", _("Sign up to make a bot."))
    require_may_name(user)


def require_may_rename(user: User) -> None:
    if user.is_muted:
        raise Forbidden("muted", _("A moderator has muted you, so you cannot change your name for now."))


def require_voice(user: User, lobby: Lobby, typed: bool) -> None:
    require_present(user, lobby)
    if user.is_muted:
        raise Forbidden("muted", _("A moderator has muted you, so you cannot chat for now."))
    if typed and not may_type(user.is_guest, lobby):
        raise Forbidden("phrases_only", _("You can only use the one-tap phrases at this table."))


def require_may_report(user: User, accused: User, message: ChatMessage | None, lobby: Lobby | None) -> None:
    if user.pk == accused.pk:
        raise Forbidden("self", _("You cannot report yourself."))
    if message:
        require_present(user, message.lobby)
    elif lobby and not lobby.public and lobby.status != Lobby.Status.OPEN:  # an open one shows who is in it
        require_present(user, lobby)


# Moderating


def require_moderator(user: User, over: User | None = None) -> None:
    """``over`` is the person acted on, if there is one."""
    if not is_moderator(user):
        raise Forbidden("not_moderator", _("Only a moderator can do that."))
    if over and (over.is_staff or is_owner(over)) and (not is_owner(user) or over.pk == user.pk):
        raise Forbidden(
            "staff", _("Only the site’s owner can act on a member of staff, and never on themselves.")
        )


def games_in_admin() -> Q:
    """The admin leaves out the games that ``may_watch`` keeps from moderators."""
    return Q(kind__in=Game.WITH_OTHERS)


def may_be_told_address(game: Game) -> bool:
    """Whether the admin may link to a game. A private one's address would let a moderator take a seat."""
    return game.lobby.public or game.is_over


def require_may_dismiss(user: User, accused: User | None) -> None:
    """The owner may dismiss a report about themselves, since nobody else could."""
    require_moderator(user, None if is_owner(user) else accused)
