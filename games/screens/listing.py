"""The front page's regions: the public tables, and the reader's own."""

from games.lobbies.listing import Listing, OwnTables

from .region import Regions, region
from .summaries import GameSummary, LobbySummary


def listing_regions(listing: Listing) -> Regions:
    return {"listing": region("listing", lobbies=listing.lobbies, games=listing.games)}


def own_table_regions(tables: OwnTables) -> Regions:
    games = tuple(GameSummary.of(seat.game) for seat in tables.seats)
    lobbies = tuple(map(LobbySummary.of, tables.lobbies))
    groups = tuple((group.get_absolute_url(), group.name) for group in tables.groups)
    events = tuple((one.get_absolute_url(), one.name) for one in tables.tournaments)
    return {"own_tables": region("own_tables", games=games, lobbies=lobbies, groups=groups, events=events)}
