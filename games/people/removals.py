"""A host or an organiser puts someone out of a lobby, a group or an event, and can undo that."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import places
from games.access import door
from games.errors import Conflict, RequestError
from games.groups import membership as group_membership
from games.groups.editing import editing_group
from games.lobbies import membership
from games.lobbies.editing import editing
from games.models import Lobby, PlayerGroup, Removal, Seat, Tournament
from games.models.place import Place
from games.play import commit
from games.play.commands import Command
from games.play.handlers import apply_command
from games.tournaments import entrants
from games.tournaments.editing import editing_tournament

from . import notices, seats


def remove(place: Place, leader: User, person: User) -> None:
    """A group also gets a new link, since the old one would let them back in under another name."""
    with _editing(place) as locked:
        door.require_leader(leader, locked)
        if person == leader or not places.belongs(person, locked):
            return
        removal = Removal(user=person, **places.about(locked))
        if isinstance(locked, PlayerGroup):
            member = locked.members.get(user=person)
            removal.was_organiser, removal.joined_at = member.is_organiser, member.joined_at
            removal.former_invite, removal.former_code = locked.invite, locked.code
            locked.replace_link()
        removal.save()
        _take_out(removal, locked)
        notices.delete_requests(person.claims.filter(places.about_any_part_of(locked), confirmed_at=None))
        notices.withdraw(user=person, path=locked.get_absolute_url())
        notices.tell(
            person.pk, Notice.Kind.REMOVED, locked.get_absolute_url(), subject=places.name_of(locked)
        )


def undo(place: Place, leader: User, person: User) -> None:
    with _editing(place) as locked:
        door.require_leader(leader, locked)
        if not (removal := places.removals_from(locked).filter(user=person).first()):
            return
        vacated = Seat.objects.filter(pk__in=[seat.pk for seat in removal.seats.all()])
        waiting_in = [locked] if isinstance(locked, Lobby) else list(removal.waiting_in.order_by("pk"))
        later = places.removals_from(locked).filter(pk__gt=removal.pk).first()
        removal.delete()
        notices.withdraw(user=person, kind=Notice.Kind.REMOVED, path=removal.place.get_absolute_url())
        if not door.is_welcome(person, locked):
            raise Conflict("unwelcome", _("They cannot come back: they are blocked, banned or not a member."))
        if isinstance(locked, PlayerGroup):
            group_membership.admit(locked, person, removal.was_organiser, removal.joined_at)
            # The link that everyone has in their chat comes back once nobody who knows it is kept out.
            if removal.former_invite and later and later.former_invite:
                later.former_invite, later.former_code = removal.former_invite, removal.former_code
                later.save()
            elif removal.former_invite and not later:
                locked.invite, locked.code = removal.former_invite, removal.former_code
        elif isinstance(locked, Tournament):
            entrants.require_room(locked)
            locked.entries.filter(user=person).update(removed=False)
        if isinstance(locked, PlayerGroup):  # a game that they hosted has had no host since
            locked.lobbies.unfinished().filter(pk__in=vacated.values("game"), host=None).update(host=person)
        seats.give(vacated, person)
        for game_id in (
            vacated.filter(user=person, place=None).order_by("game").values_list("game", flat=True)
        ):
            commit.change(game_id, partial(apply_command, person.pk, Command("come_back")))
        is_seated = [_seat_again(lobby, person) for lobby in waiting_in]
        notices.tell(
            person.pk, Notice.Kind.LET_BACK_IN, locked.get_absolute_url(), subject=places.name_of(locked)
        )
    if isinstance(place, Lobby) and not any(is_seated):  # after the commit, so that it is undone all the same
        raise Conflict("full", _("Their seat has been taken. They can come back when one is free."))


def move(old: User, new: User, place: Place | None) -> None:
    """A removal lapses where ``new`` belongs already, as when an organiser has tidied away a duplicate."""
    for removal in old.removals.filter(places.about_any_part_of(place)):
        if (
            places.belongs(new, removal.place)
            or places.removals_from(removal.place).filter(user=new).exists()
        ):
            removal.delete()
        else:
            Removal.objects.filter(pk=removal.pk).update(user=new)


def enforce(user: User) -> None:
    """After a merge, which may have brought them a place from which they had been removed."""
    for removal in user.removals.all():
        place = removal.place
        for one in places.lobbies_in(place).filter(members__user=user) if removal.lobby_id else [place]:
            with _editing(one) as locked:
                _take_out(removal, locked)


@contextmanager
def _editing(place: Place) -> Iterator[Place]:
    if isinstance(place, PlayerGroup):
        with editing_group(place.pk) as group:
            yield group
    elif isinstance(place, Tournament):
        with editing_tournament(place.pk) as tournament:
            yield tournament
    else:
        with editing(place.pk) as lobby:
            yield lobby


def _take_out(removal: Removal, place: Place) -> None:
    user = removal.user
    if isinstance(place, Lobby):
        place.members.filter(program__owner=user).delete()
        membership.unseat(place, user.pk)
        return
    # A group's events have organisers and removals of their own.
    tables = place.lobbies.filter(tournament=removal.tournament_id)
    playing = user.seats.filter(place=None, game__lobby__in=tables)
    removal.seats.add(*playing)
    removal.waiting_in.add(*tables.filter(members__user=user))
    notices.withdraw(user=user, path__in=[seat.game.get_absolute_url() for seat in playing])
    seats.vacate(playing)
    if isinstance(place, PlayerGroup):
        group_membership.take_out(place, user)
    else:
        place.entries.filter(user=user).update(removed=True)


def _seat_again(lobby: Lobby, person: User) -> bool:
    """False if it is now closed to them. ``lobby`` may be the one that is being edited."""
    with suppress(RequestError), transaction.atomic():
        membership.join(lobby.pk, person)
        lobby.refresh_from_db()
        return True
    return False
