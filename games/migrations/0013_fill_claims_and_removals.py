"""Carries over who was removed, who may take a seat back, past champions, devices, TVs and notices."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.db.models import OuterRef, Subquery
from django.utils import timezone

Rows = Callable[[str, str], Any]  # a model's rows, given its app and name


def fill(apps: Any, schema_editor: Any) -> None:
    def rows(app: str, model: str) -> Any:
        return apps.get_model(app, model).objects.using(schema_editor.connection.alias)

    began = rows("games", "Tournament").filter(pk=OuterRef("tournament")).values("created_at")
    rows("games", "Entry").update(joined_at=Subquery(began))
    for step in (fill_removals, fill_claims, fill_champions, fill_devices, reword_notices):
        step(rows)


def fill_removals(rows: Rows) -> None:
    removals, runs = rows("games", "Removal"), set()
    for lobby in rows("games", "Lobby").exclude(removed=None).order_by("pk"):
        for user in lobby.removed.all():
            if (run := (lobby.first_of_run_id or lobby.pk, user.pk)) not in runs:  # rematches had copies
                runs.add(run)
                removals.create(lobby=lobby, user=user)
    for group in rows("games", "PlayerGroup").exclude(removed=None):
        for user in group.removed.all():
            removals.create(group=group, user=user)
    for entry in rows("games", "Entry").filter(removed=True).exclude(user=None):
        removal = removals.create(tournament_id=entry.tournament_id, user_id=entry.user_id)
        removal.seats.set(entry.seats.filter(user=None))


def fill_claims(rows: Rows) -> None:
    notices = rows("accounts", "Notice")
    notices.filter(kind="place_moved").update(path="")
    for old in rows("games", "SeatClaim").exclude(seat__user=None).order_by("pk"):
        lobby = old.seat.game.lobby
        claim = rows("games", "Claim").create(
            lobby=lobby, person=old.user, newcomer=old.seat.user, confirmed_at=timezone.now()
        )
        notices.filter(user=old.user, kind="seat_moved", path=f"/table/{lobby.slug}/").delete()
        notices.create(user=old.user, kind="place_moved", path=f"/claims/{claim.token}/")


def fill_champions(rows: Rows) -> None:
    """As release 1.1.0 worked them out each time they were shown."""
    began: dict[int, Any] = {}
    for season in rows("games", "Season").order_by("pk"):
        seats = rows("games", "Seat").filter(
            game__lobby__group=season.group_id,
            game__status__in=("won", "agreed", "time_up"),
            game__ended_at__lte=season.ended_at,
        )
        if season.group_id in began:
            seats = seats.filter(game__ended_at__gt=began[season.group_id])
        began[season.group_id] = season.ended_at
        games = defaultdict(list)
        points: dict[int, float] = defaultdict(float)
        for seat in seats:
            games[seat.game_id].append(seat)
        for table in games.values():
            places = [seat.place for seat in table]
            for seat in table if sum(not seat.bot_name for seat in table) >= 2 else ():
                if seat.user_id and not seat.stand_in and seat.user_id not in season.left_before_end:
                    beaten = sum(other > seat.place for other in places) + (places.count(seat.place) - 1) / 2
                    points[seat.user_id] += 60 * beaten / (len(places) - 1)
        season.winning_points = max([season.winning_points, *points.values()])
        season.save()
        season.champions.set([user_id for user_id, total in points.items() if total == season.winning_points])


def fill_devices(rows: Rows) -> None:
    """A TV's session held its display's id, and now holds its token."""
    store, user_ids = SessionStore(), set(rows("accounts", "User").values_list("pk", flat=True))
    tokens, devices = dict(rows("games", "Display").values_list("pk", "token")), rows("accounts", "Device")
    for session in rows("sessions", "Session").filter(expire_date__gt=timezone.now()):
        held = store.decode(session.session_data)
        if (user_id := int(held.get("_auth_user_id", 0))) in user_ids:
            devices.create(session=session, user_id=user_id)
        if "display" in held:
            session.session_data = store.encode(held | {"display": tokens.get(held["display"], "")})
            session.save()


def reword_notices(rows: Rows) -> None:
    notices = rows("accounts", "Notice")
    notices.filter(kind="new_device").delete()
    notices.filter(kind="left_out", subject="").update(subject="Crazy 8")
    notices.filter(kind="left_out").update(kind="removed")
    notices.filter(kind__in=("seat_moved", "entry_moved")).update(kind="place_moved", path="")
    running = rows("games", "Game").filter(ended_at=None).values_list("lobby__slug", flat=True)
    paths = {f"/table/{slug}/" for slug in running}
    for notice in notices.filter(kind="game_started"):
        if notice.path not in paths:
            notice.delete()


class Migration(migrations.Migration):
    dependencies = [("games", "0012_claims_and_removals"), ("accounts", "0008_devices")]

    operations = [migrations.RunPython(fill)]
