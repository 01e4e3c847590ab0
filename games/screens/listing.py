"""The front page's public tables, which are the same for everyone."""

from games.lobbies.listing import Listing

from .region import Regions, region


def listing_regions(listing: Listing) -> Regions:
    return {"listing": region("listing", lobbies=listing.lobbies, games=listing.games)}
