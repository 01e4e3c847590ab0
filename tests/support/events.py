"""Ways to put people in an event, and to move it on."""

import time
from datetime import UTC, datetime

from django.utils import timezone

from accounts.models import User
from games.lobbies import presence
from games.models import Seat, Tournament
from games.tournaments import entrants, organising
from games.tournaments.editing import running_games
from tests.support.cast import play_out, run_duties
from tests.support.groups import QUICK


def pupils(count):
    return [
        User.objects.create_user(f"guest-{n}", display_name=f"Élève {chr(97 + n)}{n}", is_guest=True)
        for n in range(count)
    ]


def event_of(organiser, *players, **options):
    event = organising.create(organiser, **{"name": "Le tournoi", "rules": QUICK, "heats": 2, **options})
    for player in players:
        entrants.enter(event.pk, player)
    return event


def started(organiser, *players, **options):
    event = event_of(organiser, *players, **options)
    organising.start(event.pk, organiser)
    return reread(event)


def reread(event):
    return Tournament.objects.get(pk=event.pk)


def games_of(event):
    return list(running_games(reread(event)).order_by("pk"))


def play_heat(event):
    for game in games_of(event):
        play_out(game)
    run_duties()


def stop_the_clock(monkeypatch, wait):
    """Gives ``run_for(seconds)``, during which the site keeps looking and everyone stays on the page."""

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(time.time(), UTC)

    monkeypatch.setattr(timezone, "datetime", Clock)  # not timezone.now, which models hold as a default

    def run_for(seconds, away=()):
        for step in [*[3] * (seconds // 3), seconds % 3]:
            wait(step)
            here = User.objects.exclude(pk__in=[one.pk for one in away])
            seated = Seat.objects.filter(user__in=here, place=None, stand_in=False)
            presence.mark_seen(set(seated.values_list("game", "user")), here.values_list("pk", flat=True))
            run_duties()

    return run_for
