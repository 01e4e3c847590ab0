"""How transactions keep out of each other's way on PostgreSQL. SQLite lets in one writer at a time.

Locks are taken in this order, and within each kind by rising id:

1. the Quick game search, or groups, and with each its members and displays;
2. events, and with each its entries;
3. lobbies, and with each its members;
4. games, and with each its seats;
5. careers, programs and users.

So work on a person, which touches many tables, begins with ``lock_tables_of``. Bots, timers and the presence
update skip what is locked. A transaction that still meets a deadlock, or waits too long, is run again.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import OperationalError, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import User

from .errors import LockedOut
from .models import Entry, Game, GroupMember, Lobby, Member, PlayerGroup, Seat, Tournament

T = TypeVar("T")

# In seconds. All the attempts together outlast a frozen holder, which PostgreSQL disconnects.
LONGEST_WAIT, LONGEST_IDLE_HOLD = 2, 5
ATTEMPTS = 4
DEADLOCK, LOCK_NOT_AVAILABLE, IDLE_TOO_LONG = "40P01", "55P03", "25P03"  # PostgreSQL's codes

logger = logging.getLogger(__name__)


def lock_tables_of(*users: User) -> None:
    """Lock every group, event, lobby and game that a change to these people may touch. Call it first."""
    seated = Seat.objects.filter(user__in=users).values("game")
    waiting = Member.objects.filter(user__in=users).values("lobby")
    joined = GroupMember.objects.filter(user__in=users).values("group")
    played_in = Lobby.objects.filter(pk__in=seated).values("group")
    groups = lock(
        PlayerGroup.objects.filter(Q(pk__in=joined) | Q(pk__in=played_in) | Q(name_author__in=users))
    )
    entered = Entry.objects.filter(user__in=users).values("tournament")
    events = lock(Tournament.objects.filter(Q(pk__in=entered) | Q(organiser__in=users)))
    theirs = Q(pk__in=seated) | Q(pk__in=waiting) | Q(host__in=users) | Q(title_author__in=users)
    beside = Lobby.objects.filter(Q(group__in=groups) | Q(tournament__in=events)).watched()
    lock(Lobby.objects.filter(theirs | Q(pk__in=beside)))
    lock(Game.objects.filter(pk__in=seated))


def lock(rows: QuerySet[Any]) -> list[int]:
    """Lock rows by rising id, and return the ids."""
    return list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))


def update_unlocked(rows: QuerySet[Any], **values: object) -> None:
    """Update those of the rows that nobody has locked."""
    with transaction.atomic(savepoint=False):
        free = rows.select_for_update(no_key=True, skip_locked=True).order_by().values("pk")
        rows.model._default_manager.filter(pk__in=free).update(**values)


def is_lock_failure(error: BaseException) -> bool:
    return getattr(error.__cause__, "sqlstate", None) in (DEADLOCK, LOCK_NOT_AVAILABLE, IDLE_TOO_LONG)


def retrying(work: Callable[[], T], first_failure: BaseException | None = None) -> T:
    """Run work that opens its own transactions, again if one loses to a lock. That is no outage."""
    failure = first_failure
    for _attempt in range(ATTEMPTS - bool(first_failure)):
        if failure:
            logger.warning("A transaction is run again: %s", str(failure).partition("\n")[0])
        try:
            return work()
        except OperationalError as error:
            if not is_lock_failure(error):
                raise
            failure = error
    logger.warning(
        "A transaction is given up after %d attempts: %s", ATTEMPTS, str(failure).partition("\n")[0]
    )
    raise LockedOut("busy", _("The table is busy. Try again."))


def limit_lock_times(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """For a server's connections, so that one frozen process cannot hold up the others for long.

    It is not a connection option, which session poolers refuse and which would also bind long migrations.
    """
    if connection.vendor == "postgresql" and not hasattr(connection.connection, "has_lock_limits"):
        connection.connection.execute(
            f"SET lock_timeout = '{LONGEST_WAIT}s';"
            f" SET idle_in_transaction_session_timeout = '{LONGEST_IDLE_HOLD}s'"
        )
        connection.connection.has_lock_limits = True  # the pool lends it out many times
