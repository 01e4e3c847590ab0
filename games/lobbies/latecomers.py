"""Someone who comes late to a private game takes over from a built-in bot."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access, news
from games.access.door import require_welcome
from games.access.vouching import require_has_seen_no_hand
from games.errors import Conflict
from games.models import Lobby
from games.people import notices
from games.play import commit
from games.play.players import with_current_players
from games.play.table import Player, Table, TableEvent

from .editing import editing
from .membership import has_room
from .state import LobbyState


def take_bot_seat(lobby: Lobby, user: User) -> None:
    def take(table: Table, now: float) -> Table:
        access.require_admits_latecomers(table)
        if table.seat_of(user.pk) is not None:  # a double click
            return table
        if table.is_over:
            raise Conflict("game_over", _("The game is over."))
        seat = next((seat for seat, player in enumerate(table.players) if player.level), None)
        if seat is None:
            raise Conflict("full", _("Sorry, the last seat has just been taken."))
        table = with_current_players(table.with_player(seat, **Player(user.pk, name="")._asdict()))
        table = table.with_events(TableEvent("sat_down", seat))
        return table.with_new_turn(now) if seat == table.state.turn else table

    with editing(lobby.pk, must_be_open=False) as locked:
        require_welcome(user, locked)
        if not locked.game.seats.filter(user=user).exists():
            require_has_seen_no_hand(user, locked.game)
        if commit.change(lobby.pk, take):
            user.seats.filter(game=lobby.pk).update(joined_at=timezone.now(), seen_at=timezone.now())
        notices.withdraw(user=user, path=lobby.get_absolute_url())
        news.publish(news.UserChanged(user.pk))


def offers_a_seat(lobby_state: LobbyState, table: Table | None) -> bool:
    """Whether a newcomer could sit down: in the lobby, or in a bot's place once the game has started."""
    if table:
        has_bot = any(player.level for player in table.players)
        return has_bot and not table.is_over and access.admits_latecomers(table)
    return lobby_state.lobby.status == Lobby.Status.OPEN and has_room(lobby_state.lobby, lobby_state.members)
