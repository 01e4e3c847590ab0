"""Stores what each finished game was worth, and converts the snapshots.

A game keeps its score, unless it was ended by one person's agreement with himself or just after the deal.
"""

import json
from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, F, OuterRef, Q

COUNTED = ("won", "agreed", "time_up")
AT_ONCE = 500
STATE = "hands rounds pile stock turn suit announced could_hold direction penalty requested bound drew shuffles winner"
ACTION = {"seat": 0, "do": "", "cards": [], "suit": None, "announce": False, "target": None}
EVENT = {"kind": "", "seat": 0, "cards": [], "suit": None, "number": 0, "target": None}
TABLE_EVENTS = "timed_out stood_in came_back sat_down paused resumed link_made seat_moved nudged proposed_end refused_end"


def converted(text: str, rules: dict[str, Any], seed: str) -> str:
    """From version 2, which named its fields, to version 3. A damaged one stays, and is rebuilt from its log."""

    def entry(revision: int, **event: Any) -> list[Any]:
        return [revision, event if event["kind"] in TABLE_EVENTS.split() else list((EVENT | event).values())]

    try:
        old = json.loads(text)
        recent = [list((ACTION | action).values()) for action in old["state"]["recent"]]
        state = [rules, seed, *(old["state"][name] for name in STATE.split()), recent]
        feed = [entry(**fields) for fields in old["feed"]]
        new = [state, old["token"], old["since"], old["exposed"], feed, old["nudged_at"]]
    except (ValueError, TypeError, KeyError):
        return text
    return json.dumps([3, new], separators=(",", ":"))


def convert_snapshots(apps: Any, schema_editor: Any) -> None:
    games = apps.get_model("games", "Game").objects.using(schema_editor.connection.alias)
    games.filter(kind="daily", ended_at=None).update(snapshot="")  # rebuilding one counts its turns
    ids = list(games.values_list("pk", flat=True))
    for first in range(0, len(ids), AT_ONCE):
        rows = games.filter(pk__in=ids[first : first + AT_ONCE]).values_list(
            "pk", "snapshot", "rules", "seed"
        )
        with schema_editor.connection.cursor() as cursor:
            changes = [(converted(*fields), pk) for pk, *fields in rows]
            cursor.executemany("UPDATE games_game SET snapshot = %s WHERE lobby_id = %s", changes)


def fill_worth(apps: Any, schema_editor: Any) -> None:
    finished = (
        apps.get_model("games", "Seat").objects.using(schema_editor.connection.alias).exclude(place=None)
    )
    finished.exclude(game__status__in=COUNTED).update(unscored="unfinished")
    moves = apps.get_model("games", "Move").objects.filter(game=OuterRef("game"))
    table = finished.filter(game=OuterRef("game")).order_by().values("game")
    people = table.annotate(people=Count("pk", filter=Q(bot="", stand_in=False)))
    finished.filter(Exists(people.filter(people__lt=2)), game__status="agreed").update(unscored="unfinished")
    # Fewer moves than seats: someone never had a turn.
    dealt = table.annotate(size=Count("pk")).filter(size__gt=F("game__move_count"))
    finished.filter(Exists(dealt), unscored="").exclude(game__status="won").update(unscored="too_short")
    counted = finished.filter(unscored="")
    own_moves = moves.filter(seat=OuterRef("index"), by="player")
    counted.filter(~Exists(own_moves), stand_in=True).update(unscored="absent")
    counted.filter(stand_in=True).update(unscored="left")
    counted.filter(stand_in=False, place=1, game__status="won").update(won=True)
    by_game = defaultdict(list)
    for game_id, *seat in counted.order_by().values_list("game", "pk", "place", "stand_in"):
        by_game[game_id].append(seat)
    by_points = defaultdict(list)
    for seats in by_game.values():
        places = [place for _pk, place, _stand_in in seats]
        for pk, place, stand_in in seats:
            beaten = sum(other > place for other in places) + (places.count(place) - 1) / 2
            if beaten and not stand_in:
                by_points[60 * beaten / (len(places) - 1)].append(pk)
    for points, ids in by_points.items():
        for first in range(0, len(ids), AT_ONCE):
            finished.filter(pk__in=ids[first : first + AT_ONCE]).update(points=points)


def mark_games_played_alone(apps: Any, schema_editor: Any) -> None:
    """A group left out games that ended with one person. Those that a second had played in now count."""
    alias = schema_editor.connection.alias
    games = apps.get_model("games", "Game").objects.using(alias)
    in_groups = games.filter(lobby__group__isnull=False, lobby__tournament=None, status__in=COUNTED)
    for game in in_groups.annotate(people=Count("seats", filter=Q(seats__bot=""))).filter(people__lt=2):
        if not game.moves.filter(by="player", seat__in=game.seats.exclude(bot="").values("index")).exists():
            game.seats.filter(unscored="").update(points=0, unscored="alone")


class Migration(migrations.Migration):
    dependencies = [("games", "0015_due_times_and_worth")]
    operations = [
        migrations.RunPython(convert_snapshots),
        migrations.RunPython(fill_worth),
        migrations.RunPython(mark_games_played_alone),
    ]
