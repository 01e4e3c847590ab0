"""What the site holds on one user, less a running game's secrets and who reported or blocked them."""

from typing import Any

from django.db.models import F

from accounts.models import User
from games.models import Career, Lobby, Report
from games.play.storage import record_of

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
                "status": seat.game.status,
                "seat": seat.index,
                "place": seat.place,
                "rating": seat.rating,
                # Older games' records are at their addresses, which keeps this download quick.
                "record": record_of(seat.game).as_json()
                if seat.game.is_over and n < RECORDS_INCLUDED
                else None,
            }
            for n, seat in enumerate(seats)
        ],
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
