"""All that a person holds, and the four things that touch all of it: hand over, merge, export and delete.

A new relation to ``User`` needs a line in ``HOLDINGS``. A test fails until it has one.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from django.db import transaction
from django.db.models import F, Model, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction, User
from accounts.models.sanction import copy_sanctions
from games import news, places
from games.errors import Conflict, RequestError
from games.groups import holdings as groups
from games.lobbies import holdings as lobbies
from games.locking import lock, lock_tables_of
from games.models import (
    Career,
    ChatMessage,
    Claim,
    DailyTry,
    Display,
    GameNight,
    Lobby,
    NightAnswer,
    NotedGame,
    PlayerGroup,
    Report,
    Seat,
    Tournament,
)
from games.models.place import Place
from games.solo import holdings as solo
from games.tournaments import entrants
from games.tournaments import holdings as events

from . import blocks, leaving, names, notices, programs, removals, seats

# Moves what the first user has in one place to the second, or with no place, all of it.
Move: TypeAlias = Callable[[User, User, Place | None], None]


class Holding(NamedTuple):
    """One kind of thing that belongs to a person. A step that is left out has nothing to do."""

    relations: str  # the fields that point to the user, as "Model.field", separated by spaces
    move: Move | None = None
    copy: Callable[[User, User], None] | None = None  # what must hold on an old device and a new one alike
    release: Callable[[User], None] | None = None  # before the user is deleted, which takes the rows along
    export: dict[str, Callable[[User], Any]] = {}  # by its key in the download


def _rows(model: type[Model], field: str, **leads_to: str) -> Move:
    """A move that rewrites one field. ``leads_to`` is for ``places.within``; without it, it only merges."""

    def move(old: User, new: User, place: Place | None) -> None:
        model._default_manager.filter(places.within(place, **leads_to), **{field: old}).update(**{field: new})

    return move


def _move_notices(old: User, new: User, place: Place | None) -> None:
    moving = old.notices.all()
    if place:
        paths = [one.get_absolute_url() for one in (place, *places.lobbies_in(place).unfinished())]
        moving = moving.filter(path__in=paths)
    moving.update(user=new)


def _move_claims(old: User, new: User, place: Place | None) -> None:
    """The right to undo follows the place. A merge with someone who has their own there would lose it."""
    granted = old.claims_granted.filter(places.about_any_part_of(place))
    if not place and any(_has_part_in(new, one.place) for one in granted.undoable().exclude(person=new)):
        raise Conflict(
            "vouched_for",
            _("Both belong to the same place, so they can merge only 30 days after being vouched for."),
        )
    granted.exclude(confirmed_at=None).update(digits="")  # the browser that asked must not become ``new``
    granted.update(newcomer=new)
    if not place:
        old.claims.update(person=new)
        notices.delete_requests(new.claims.filter(newcomer=new))


def _has_part_in(user: User, place: Place) -> bool:
    return places.belongs(user, place) or user.seats.filter(places.within(place, lobby="game")).exists()


def _release_claims(user: User) -> None:
    """Whoever was wrongly vouched for must not take another person's place with them."""
    while claim := user.claims_granted.undoable().order_by("pk").first():
        take_back(claim)
    notices.delete_requests(user.claims.filter(confirmed_at=None))


ACCOUNT_FIELDS = ("username", "display_name", "email", "is_guest", "date_joined", "last_login", "last_seen")
ACCOUNT_FIELDS += ("last_table_options", "called_to_public_games", *User.PREFERENCES)  # type: ignore[assignment]
ANY_PLACE = {"lobby": "lobby", "group": "group", "event": "tournament"}

# In the order in which they move. Removals and claims come first, since they look at who belonged where.
# An export leaves out a running game's secrets, and who reported or blocked the person.
HOLDINGS = (
    Holding(
        "EmailAddress.user LogEntry.user User_groups.user User_user_permissions.user",  # no guest has these
        export={
            "account": lambda user: {field: getattr(user, field) for field in ACCOUNT_FIELDS},
            "email_addresses": lambda user: user.emailaddress_set.values("email", "verified"),  # type: ignore[attr-defined]
        },
    ),
    Holding("Device.user", export={"devices": lambda user: user.devices.values("name", "used_at")}),
    Holding(
        "PushSubscription.user",  # it ends with its session, which is never handed over
        export={"notifications": lambda user: user.push_subscriptions.values("language", "time_zone")},
    ),
    Holding("Claim.person Claim.newcomer Claim.first_voucher", _move_claims, release=_release_claims),
    Holding(
        "Removal.user",
        removals.move,
        export={"removed_from": lambda user: [str(one.place) for one in user.removals.all()]},
    ),
    Holding("Notice.user", _move_notices, export={"notices": lambda user: user.notices.values("kind")}),
    Holding("JoinRequest.user"),  # it lasts an hour, and is simply made again
    Holding(
        "Display.added_by",
        _rows(Display, "added_by", **ANY_PLACE),
        export={
            "displays_added": lambda user: user.displays.filter(code=None).values("created_at", "seen_at")
        },
    ),
    Holding(
        "PlayerGroup.name_author", _rows(PlayerGroup, "name_author", group="pk"), release=groups.clear_names
    ),
    Holding("Season_champions.user", groups.move_titles),
    Holding("GameNight.proposed_by", _rows(GameNight, "proposed_by", group="group")),
    Holding("NotedGame.noted_by", _rows(NotedGame, "noted_by", group="group")),
    Holding(
        "NotedPlace.user",
        groups.move_noted_places,
        export={
            "games_with_real_cards": lambda user: user.noted_places.values(
                "place", "points", ended=F("game__ended_at")
            )
        },
    ),
    Holding(
        "GroupMember.user",
        groups.move_memberships,
        release=groups.release_memberships,
        export={
            "groups": lambda user: user.group_memberships.values(
                "is_organiser", "is_pushed_to", "joined_at", name=F("group__name")
            ),
            "game_nights": lambda user: NightAnswer.objects.filter(member__user=user).values(
                "is_coming", starts=F("night__starts_at")
            ),
        },
    ),
    Holding(
        "Entry.user Tournament.organiser",  # no guest organises an event
        events.move_entries,
        release=events.release,
        export={
            "events_entered": lambda user: user.entries.values(
                "name", "withdrawn", "removed", event=F("tournament__name")
            ),
            "events_organised": lambda user: user.tournaments.values("name", "created_at"),
        },
    ),
    Holding(
        "Program.owner",  # no guest has one
        release=programs.delete_all_of,
        export={
            "bots": lambda user: user.programs.values("name", "created_at", "rated_games", "mu", "sigma")
        },
    ),
    Holding("Lobby.title_author", _rows(Lobby, "title_author", lobby="pk")),
    Holding(
        "Member.user Lobby.host",
        lobbies.move_places,
        release=leaving.withdraw,
        export={
            "lobbies_hosted": lambda user: Lobby.objects.filter(host=user).values(
                "title", "public", "created_at"
            )
        },
    ),
    Holding(
        "",  # daily deals are held through their seats
        solo.keep_one_try_a_day,
        export={
            "daily_deals": lambda user: (
                DailyTry.objects.filter(game__seats__user=user)
                .order_by("pk")
                .values("on_the_day", "winning_turns", day=F("deal__day"), par=F("deal__par"))
            )
        },
    ),
    Holding(
        "Seat.user Career.user",
        seats.move,
        release=lambda user: seats.vacate(user.seats.filter(place=None)),
        export={
            "games": seats.export,
            "career": lambda user: (
                Career.objects.filter(user=user).values("games", "wins", "rated_games", "mu", "sigma").first()
            ),
        },
    ),
    Holding(
        "ChatMessage.author",
        _rows(ChatMessage, "author", lobby="lobby"),
        export={
            "chat": lambda user: user.messages.values(
                "text", "phrase", "hidden", "created_at", table=F("lobby__slug")
            )
        },
    ),
    Holding(
        "Block.blocker Block.blocked",
        copy=blocks.copy_blocks,
        export={"players_blocked": lambda user: user.blocks.values_list("blocked__display_name", flat=True)},
    ),
    Holding(
        "Sanction.user",
        _rows(Sanction, "user"),
        copy_sanctions,
        export={
            "sanctions": lambda user: user.sanctions.values(
                "kind", "reason", "created_at", "until", "lifted_at"
            )
        },
    ),
    Holding("Report.accused", _rows(Report, "accused")),
    Holding(
        "Report.reporter",
        _rows(Report, "reporter"),
        export={
            "reports_made": lambda user: Report.objects.filter(reporter=user).values(
                "accused_name", "about", "reason", "created_at", "handled_at"
            )
        },
    ),
)


@transaction.atomic
def hand_over(place: Place | None, old: User, new: User, is_same_person: bool = True) -> None:
    """Give ``new`` what ``old`` has in one place, or everywhere. Blocks and sanctions follow a person."""
    lock_tables_of(old, new)
    for holding in HOLDINGS:
        if holding.move:
            holding.move(old, new, place)
        if holding.copy and is_same_person:
            holding.copy(old, new)
    names.show_new_name(new)
    removals.enforce(new)
    if new.is_banned:
        leaving.withdraw(new)
    news.publish(news.UserChanged(old.pk))


def take_back(claim: Claim) -> None:
    """Undo a claim, and any that have moved the same place since."""
    place, holder = claim.place, claim.newcomer
    assert holder
    had = Seat.objects.filter(pk__in=[seat.pk for seat in claim.seats.all()])
    notices.delete_requests(holder.claims_granted.filter(places.about_any_part_of(place), pk__gte=claim.pk))
    hand_over(place, holder, claim.person, is_same_person=False)
    with suppress(RequestError), transaction.atomic():  # the holder may have left, or been removed
        if isinstance(place, PlayerGroup):
            groups.restore_membership(place, claim.person, claim.was_organiser, claim.joined_at)
            seats.give(had.filter(place=None).exclude(bot=""), claim.person)
        elif isinstance(place, Tournament):
            entrants.enter(place.pk, claim.person)


@transaction.atomic
def merge(guest: User, person: User) -> None:
    """Give the person all that the guest had, and delete the guest.

    Where both have a seat in one game, the guest's becomes anonymous, as for any deleted account.
    """
    lock_tables_of(guest, person)
    if lock(User.objects.filter(pk=guest.pk, is_guest=True)):  # unless another request has just merged them
        hand_over(None, guest, person)
        _delete(guest)


def has_anything_to_keep(guest: User) -> bool:
    held = (guest.seats, guest.noted_places, guest.memberships, guest.group_memberships, guest.entries)
    return any(rows.exists() for rows in (*held, guest.sanctions, guest.removals, guest.claims, guest.blocks))


def export(user: User) -> dict[str, Any]:
    found = {key: read(user) for holding in HOLDINGS for key, read in holding.export.items()}
    return {key: list(value) if isinstance(value, QuerySet) else value for key, value in found.items()}


@transaction.atomic
def delete(user: User) -> None:
    """Their games stay whole, with an anonymous seat. Their chat and the titles they wrote go with them."""
    lock_tables_of(user)
    names.clear_titles(Lobby.objects.filter(title_author=user).exclude(title="").values_list("pk", flat=True))
    names.clear_titles_naming(user)
    _delete(user)


def _delete(user: User) -> None:
    names.redraw_tables_of(user)
    for holding in HOLDINGS:
        if holding.release:
            holding.release(user)
    user.delete()
