"""What the site holds on one user, less a running game's secrets and who reported or blocked them."""

from typing import Any

from django.db.models import F

from accounts.models import User
from games.models import Career, DailyTry, Lobby, Report
from games.review.records import marked_record

ACCOUNT_FIELDS = (
    "username",
    "display_name",
    "email",
    "is_guest",
    "date_joined",
    "last_login",
    "last_seen",
    "last_table_options",
    *User.PREFERENCES,
)
RECORDS_INCLUDED = 100


def personal_data(user: User) -> dict[str, Any]:
    seats = user.seats.select_related("game__lobby").defer("game__snapshot").order_by("-game")
    return {
        "account": {field: getattr(user, field) for field in ACCOUNT_FIELDS},
        "email_addresses": list(user.emailaddress_set.values("email", "verified")),  # type: ignore[attr-defined]
        "career": Career.objects.filter(user=user)
        .values("games", "wins", "rated_games", "mu", "sigma")
        .first(),
        "games": [
            {
                "address": seat.game.get_absolute_url(),
                "started": seat.game.started_at,
                "kind": seat.game.kind,
                "status": seat.game.status,
                "seat": seat.index,
                "place": seat.place,
                "rating": seat.rating,
                # Older games' records are at their addresses, which keeps this download quick.
                "record": marked_record(seat.game) if seat.game.is_over and n < RECORDS_INCLUDED else None,
            }
            for n, seat in enumerate(seats)
        ],
        "daily_deals": list(
            DailyTry.objects.filter(game__seats__user=user)
            .order_by("pk")
            .values("on_the_day", "winning_turns", day=F("deal__day"), par=F("deal__par"))
        ),
        "groups": list(user.group_memberships.values("is_organiser", "joined_at", name=F("group__name"))),
        "events_entered": list(
            user.entries.values("name", "withdrawn", "removed", event=F("tournament__name"))
        ),
        "events_organised": list(user.tournaments.values("name", "created_at")),
        "displays_added": list(user.displays.filter(code=None).values("created_at", "seen_at")),
        "lobbies_hosted": list(Lobby.objects.filter(host=user).values("title", "public", "created_at")),
        "chat": list(user.messages.values("text", "phrase", "hidden", "created_at", table=F("lobby__slug"))),
        "players_blocked": list(user.blocks.values_list("blocked__display_name", flat=True)),
        "reports_made": list(
            Report.objects.filter(reporter=user).values(
                "accused_name", "about", "reason", "created_at", "handled_at"
            )
        ),
        "sanctions": list(user.sanctions.values("kind", "reason", "created_at", "until", "lifted_at")),
    }
