"""What lobbies, groups and events have in common: people belong to them, and some of those lead them."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.names import distinct_names
from accounts.presence import awaited_since

from .errors import no_such_group, no_such_table
from .models import GroupMember, Lobby, Member, PlayerGroup, Removal, Seat, Tournament
from .models.game import names_of
from .models.lobby import LobbyQuerySet
from .models.place import Place


class Person(NamedTuple):
    user: User
    name: str  # distinct in that place
    joined_at: datetime
    leads: bool  # as its host or an organiser


def place_at(slug: str = "", group_id: int = 0, event: str = "") -> Place:
    """From whichever of these an address holds."""
    if group_id:
        if not (group := PlayerGroup.objects.filter(pk=group_id).first()):
            raise no_such_group()
        return group
    found = (
        Tournament.objects.filter(slug=event).first() if event else Lobby.objects.filter(slug=slug).first()
    )
    if not found:
        raise no_such_table()
    return found


def people_in(place: Place) -> list[Person]:
    """An event's organiser is among them, whether or not they play."""
    if isinstance(place, PlayerGroup):
        return people_among(list(place.members.select_related("user")))
    if isinstance(place, Tournament):
        entries = place.entries.filter(removed=False).select_related("user")
        people = {one.user: Person(one.user, one.name, one.joined_at, False) for one in entries if one.user}
        if organiser := place.organiser:
            name = people[organiser].name if organiser in people else str(organiser)
            people[organiser] = Person(organiser, name, place.created_at, True)
        return list(people.values())
    rows: Sequence[Member | Seat]
    if place.status == Lobby.Status.OPEN:
        rows = list(place.members.select_related("user"))
    else:
        rows = list(Seat.objects.filter(game=place.pk).select_related("user"))
    return [
        Person(row.user, name, row.joined_at or place.created_at, row.user_id == place.host_id)
        for row, name in zip(rows, names_of(rows), strict=True)
        if row.user
    ]


def people_among(members: Sequence[GroupMember]) -> list[Person]:
    names = distinct_names(one.user for one in members)
    return [Person(one.user, names[one.user_id], one.joined_at, one.is_organiser) for one in members]


def belongs(user: User, place: Place) -> bool:
    return any(person.user == user for person in people_in(place))


def who_answers(people: list[Person], asked_at: datetime) -> list[Person]:
    """Those to whom a request goes: the leaders, or everyone if none is here or it has waited too long."""
    leaders = [person for person in people if person.leads]
    is_in_hand = asked_at > awaited_since() and any(leader.user.is_here for leader in leaders)
    return leaders if is_in_hand else people


def name_of(place: Place) -> str:
    """For a notice. A lobby has none, and is called a table."""
    return "" if isinstance(place, Lobby) else str(place)


def about(place: Place) -> dict[str, Place]:
    """The field of an ``AboutAPlace`` that points to it, to make or find one."""
    field = (
        "lobby" if isinstance(place, Lobby) else "group" if isinstance(place, PlayerGroup) else "tournament"
    )
    return {field: place}


def lobbies_in(place: Place) -> LobbyQuerySet:
    """A lobby comes with its run of rematches, since they share a score, less any that a group has taken."""
    if isinstance(place, Lobby):
        return Lobby.objects.in_run(place.run_id).filter(Q(group=None) | Q(group=place.group_id))
    return Lobby.objects.filter(**about(place))


def within(place: Place | None, lobby: str = "", group: str = "", event: str = "") -> Q:
    """Matches the rows that lie in this place, or every row for None. A group includes its events.

    The other arguments name the fields by which such a row points to a lobby, a group or an event.
    """
    if place is None:
        return Q()
    found = Q(**{f"{lobby}__in": lobbies_in(place).values("pk")}) if lobby else Q(pk=None)
    if isinstance(place, PlayerGroup):
        found |= Q(**{group: place.pk}) if group else Q()
        found |= Q(**{f"{event}__in": place.tournaments.all()}) if event else Q()
    elif isinstance(place, Tournament) and event:
        found |= Q(**{event: place.pk})
    return found


def about_any_part_of(place: Place | None) -> Q:
    """``within``, for an ``AboutAPlace``."""
    return within(place, "lobby", "group", "tournament")


def removals_from(place: Place) -> QuerySet[Removal]:
    """Someone removed from a lobby stays out of its rematches."""
    if isinstance(place, Lobby):
        return Removal.objects.filter(lobby__in=Lobby.objects.in_run(place.run_id))
    return Removal.objects.filter(**about(place))
