"""Quick game: a seat with strangers, in one tap."""

from collections.abc import Collection
from dataclasses import asdict
from itertools import islice
from zlib import crc32

from django.db import connection, transaction
from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q

from accounts.models import User
from games.access.door import require_welcome_device
from games.engine import HouseRules
from games.errors import RequestError
from games.models import Lobby
from games.narration.duration import estimated_minutes

from . import membership

LOBBIES_TRIED = 5
QUICK_RULES = HouseRules(first_round=5)


@transaction.atomic
def quick_game(user: User, others_on_device: Collection[User] = ()) -> Lobby:
    """Join the public lobby that is nearest to starting and no longer than promised, or open one."""
    _wait_for_my_turn()
    listed = Lobby.objects.listed()
    if mine := listed.filter(members__user=user).first():
        return mine
    friendly = listed.exclude(members__user__blocks__blocked=user).exclude(
        members__user__in=user.blocks.values("blocked")
    )
    here = Q(members__user__isnull=False, members__away=False)
    with_room = friendly.annotate(taken=Count("members"), here=Count("members", filter=here)).filter(
        taken__lt=F("size")
    )
    nearest_first = with_room.order_by(
        ExpressionWrapper(Q(here=0), BooleanField()), F("size") - F("taken"), "-taken", "pk"
    )
    promised = estimated_minutes(QUICK_RULES)  # on its button
    short_enough = (one for one in nearest_first if estimated_minutes(one.house_rules) <= promised)
    for lobby in islice(short_enough, LOBBIES_TRIED):
        try:
            require_welcome_device(others_on_device, lobby)
            membership.join(lobby.pk, user)
        except RequestError:  # filled or started since it was listed, or closed to this user
            continue
        return lobby
    return membership.create(
        user, turn_seconds=membership.PUBLIC_TURN_SECONDS, is_quick=True, rules=asdict(QUICK_RULES)
    )


def _wait_for_my_turn() -> None:
    """One search at a time across all processes, or two people would each find nothing and open a lobby.

    SQLite already lets in one writing transaction at a time.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [crc32(b"crazy8 quick game")])
