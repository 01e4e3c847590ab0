from dataclasses import asdict

from games.engine import HouseRules
from games.models import Entry
from games.tournaments import organising

from .people import new_users, sign_in


def start(players: int) -> dict[str, object]:
    """An event in its first heat. Returns its path and its players' sessions."""
    organiser, *users = new_users(players + 1)
    event = organising.create(
        organiser, name="Club night", rules=asdict(HouseRules(first_round=3)), turn_seconds=60
    )
    Entry.objects.bulk_create(Entry(tournament=event, user=user, name=user.username) for user in users)
    organising.start(event.pk, organiser)
    return {"path": event.get_absolute_url(), "sessions": sign_in(users)}
