"""The front page: the public tables, and the reader's own."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from games.access import Viewer
from games.lobbies.listing import Listing, OwnTables, load_listing, load_own_tables
from games.news import ListingChanged, News

from .poll_tags import PollTag
from .region import Regions, region
from .screen import Screen
from .summaries import GameSummary, TournamentSummary


@dataclass(frozen=True)
class FrontScreen(Screen[Listing]):
    refreshed_every = 10  # lobbies leave the list just by going quiet

    def load(self) -> Listing:
        return load_listing()

    def topics(self, state: Listing) -> Iterable[News]:
        return [ListingChanged()]

    def regions(self, state: Listing, viewer: Viewer) -> Regions:
        """A visitor gets an empty list of their own, which fills if they come Back here as a guest."""
        event = state.next_event and TournamentSummary.of(state.next_event)
        listing = {
            "listing": region("listing", lobbies=state.lobbies, games=state.games),
            "public_play": region(
                "public_play", lobbies=len(state.lobbies), games=len(state.games), event=event
            ),
            "next_event": region("next_event", event=event),
        }
        return listing if viewer.user_id else listing | _own_regions(OwnTables([], {}))

    def own_regions(self, user_ids: Collection[int]) -> dict[int, Regions]:
        return {user_id: _own_regions(tables) for user_id, tables in load_own_tables(user_ids).items()}

    def poll_tag(self, state: Listing, read_at: float) -> PollTag:
        return PollTag(read_at)


def _own_regions(tables: OwnTables) -> Regions:
    games = tuple(GameSummary.of(game, seats) for game, seats in tables.games)
    lobbies, groups, events = (
        tuple(tables.places.get(route, ())) for route in ("table", "group_by_id", "tournament")
    )
    return {"own_tables": region("own_tables", games=games, lobbies=lobbies, groups=groups, events=events)}
