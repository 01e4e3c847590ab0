"""The sockets of one process that have an event's page open."""

from games.models import Tournament
from games.screens.tournament import page_regions, shared_regions
from games.tournaments.state import TournamentState, load_tournament

from .connection import CloseCode, Connection
from .rooms import Room
from .workers import query_workers


class TournamentRoom(Room):
    """It is read again at any news of the event, and every two seconds for its tables' progress."""

    seconds_between_reloads = 0.25

    def __init__(self, tournament_id: int) -> None:
        super().__init__()
        self.id = tournament_id

    async def reload(self) -> None:
        if not (connections := list(self.connections)):  # whoever comes later needs a later reading
            return
        state = await query_workers.run(self._read)
        shared = shared_regions(state) if state else {}
        for connection in connections:
            if state:
                await connection.show(page_regions(state, connection.identity.viewer.user_id, shared))
            else:
                await connection.close(CloseCode.RELOAD)

    async def redraw(self, connection: Connection) -> None:
        self.reload_soon()  # a kept copy could be older than the page

    def _read(self) -> TournamentState | None:
        tournament = Tournament.objects.filter(pk=self.id).first()
        return load_tournament(tournament) if tournament else None
