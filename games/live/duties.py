"""Everything besides a game's own clock that needs attention later. The ticker runs these."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet

from games import scheduling
from games.errors import OUTAGE, LockedOut
from games.groups import nights
from games.lobbies import housekeeping, presence, start
from games.models import GameNight, Tournament
from games.people import retention
from games.push import outbox
from games.tournaments import conductor

from .outages import keep_event_clock
from .workers import Workers, push_workers, query_workers

Row = TypeVar("Row", bound=Model)

logger = logging.getLogger(__name__)


class Duty(NamedTuple):
    run: Callable[[], None]
    rest: float = 0  # seconds between two runs, besides the wait for the ticker's next step
    needs_presence: bool = False  # it acts on who is away, which is not known just after an outage
    workers: Workers = query_workers


def claim_each(due: Callable[[], QuerySet[Row]], attend_to: Callable[[Row], None]) -> None:
    """Attend to each row that is due, with its lock and in a transaction of its own.

    A row that is locked already is left for the next run. So however many processes run, and whenever one
    dies, nothing is done twice or by halves.
    """
    model = (rows := due()).model
    for pk in rows.values_list("pk", flat=True):
        still_due = model._default_manager.filter(pk__in=due().filter(pk=pk).values("pk"))
        try:
            with transaction.atomic():
                if row := still_due.select_for_update(no_key=True, skip_locked=True).first():
                    attend_to(row)
        except (*OUTAGE, LockedOut):
            raise
        except Exception:
            logger.exception("%s %s could not move on, and will be tried again", model.__name__, pk)


def _events_to_check() -> QuerySet[Tournament]:
    now, under_way = time.time(), Tournament.objects.filter(status__in=Tournament.UNDER_WAY)
    return under_way.exclude(checked_at__range=(now - 1, now + 1))


DUTIES = (
    Duty(partial(claim_each, _events_to_check, keep_event_clock), rest=0.5),
    Duty(partial(claim_each, conductor.events_due, conductor.do_what_is_due), rest=0.5),
    Duty(partial(claim_each, conductor.events_due_to_start, conductor.start), rest=0.5, needs_presence=True),
    Duty(partial(claim_each, start.countdowns_due, start.after_countdown), rest=0.5),
    Duty(partial(claim_each, housekeeping.lobbies_due, housekeeping.review), rest=1, needs_presence=True),
    Duty(partial(claim_each, presence.games_with_absences, presence.note_absences), 2, needs_presence=True),
    Duty(partial(claim_each, nights.groups_due, nights.open_due_nights), rest=3),
    Duty(partial(claim_each, partial(scheduling.reminders_due, Tournament), scheduling.remind), rest=10),
    Duty(partial(claim_each, partial(scheduling.reminders_due, GameNight), scheduling.remind), rest=10),
    Duty(partial(claim_each, nights.nights_to_ask_about, nights.ask_again), rest=59),
    Duty(outbox.send_due, rest=1, workers=push_workers),
    Duty(retention.delete_expired, rest=3600),
)
