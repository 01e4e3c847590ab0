"""Each of REDIS_URL and DATABASE_URL works without the other."""

from tests.support.crowd import party_of, sights_of
from tests.support.servers import Site
from tests.support.truth import seat_of

SHORT = {"length": 2}


async def assert_played_truly(party):
    await party.finish()
    truth = await party.truth()
    for socket in party.sockets:
        assert all(truth.agrees_with(seat_of(socket), sight) for sight in sights_of(socket))
    assert party.site.errors() == []


async def test_postgresql_alone(shared_postgresql):
    with Site(DATABASE_URL=shared_postgresql.url, CRAZY8_RATE_LIMITS="off") as site:
        await assert_played_truly(await party_of(site, **SHORT))
        assert not list(site.folder.glob("*.sqlite3"))


async def test_redis_alone_even_when_another_site_shares_it(shared_redis):
    """Both games are number 1, and Redis's pub/sub ignores the database number that parts the two sites."""
    one_url, other_url = shared_redis.url, shared_redis.url.removesuffix("0") + "1"
    with (
        Site(REDIS_URL=one_url, CRAZY8_RATE_LIMITS="off") as one,
        Site(REDIS_URL=other_url, CRAZY8_RATE_LIMITS="off") as other,
    ):
        for party in [await party_of(one, **SHORT), await party_of(other, **SHORT)]:
            await assert_played_truly(party)
