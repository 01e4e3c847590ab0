"""Moving some of a guest's seats to the guest that they have become on a new device.

Call these with both users' tables locked.
"""

from functools import partial

from django.db.models import F, QuerySet

from accounts.models import Block, User
from accounts.models.looks import default_look
from accounts.models.sanction import copy_sanctions
from games.models import Career, Seat
from games.models.game import WINNING_SEAT
from games.play import commit
from games.play.table import Table, TableEvent

from . import names


def transfer(seats: QuerySet[Seat], old: User, new: User) -> None:
    """Move those of ``old``'s seats. Where both have played in one game, each seat stays as it is.

    What moderators and other players have decided about them holds on both devices.
    """
    if new.is_guest and not (new.seats.exists() or new.group_memberships.exists() or new.entries.exists()):
        _copy_name_and_preferences(old, new)
    moving = seats.filter(user=old).exclude(game__in=new.seats.values("game"))
    for game_id in moving.filter(place=None).order_by("game").values_list("game", flat=True):
        commit.change(game_id, partial(_change_hands, old.pk, new.pk))
    finished = Seat.objects.filter(pk__in=list(moving.exclude(place=None).values_list("pk", flat=True)))
    games, wins = finished.counted().count(), finished.counted().filter(WINNING_SEAT).count()
    finished.update(user=new)
    for user, sign in ((old, -1), (new, 1)):
        Career.objects.get_or_create(user=user)
        Career.objects.filter(user=user).update(games=F("games") + sign * games, wins=F("wins") + sign * wins)
    copy_sanctions(old, new)
    copy_blocks(old, new)
    names.show_new_name(new)


def copy_blocks(source: User, target: User) -> None:
    blocks = [
        Block(blocker_id=one.blocker_id, blocked=target) for one in Block.objects.filter(blocked=source)
    ]
    blocks += [Block(blocker=target, blocked_id=one.blocked_id) for one in source.blocks.all()]
    Block.objects.bulk_create([b for b in blocks if b.blocker_id != b.blocked_id], ignore_conflicts=True)


def _copy_name_and_preferences(old: User, new: User) -> None:
    """The family knows them by their avatar, even if they never chose it."""
    fields = ["display_name", *User.PREFERENCES]
    for field in fields:
        setattr(new, field, getattr(old, field))
    avatar, colour = default_look(old.pk)
    new.avatar, new.colour = old.avatar or avatar, old.colour or colour
    new.save(update_fields=fields)


def _change_hands(old_id: int, new_id: int, table: Table, _now: float) -> Table:
    seat = table.seat_of(old_id)
    if seat is None or table.is_over:
        return table
    return table.with_player(seat, user_id=new_id).with_events(TableEvent("seat_moved", seat))
