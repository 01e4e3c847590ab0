"""Without Redis, changes reach other processes late. Nothing else changes."""

import pytest
import redis

from tests.support.crowd import eventually, newcomer, party_of
from tests.support.visitor import PASSWORD, Visitor


@pytest.fixture(scope="module")
def sites(two_processes):
    with two_processes() as pair:  # with the rate limits, which are counted in Redis
        yield pair


def both_listen_to(server, party):
    with redis.Redis.from_url(server.url) as client:
        groups = client.pubsub_channels(f"*.{party.id}")
        return groups and client.pubsub_numsub(*groups)[0][1] == 2


@pytest.mark.parametrize("fault", ["down", "frozen"])
async def test_people_log_in_play_and_chat_without_redis(sites, shared_redis, fault):
    first, second = sites
    party = await party_of(first, [await newcomer(site) for site in (first, second, second)])
    await eventually(lambda: both_listen_to(shared_redis, party))
    warnings = [site.log.count("Redis is not answering") for site in sites]
    with getattr(shared_redis, fault)():
        await newcomer(second)
        phone = Visitor(first.url)
        login = await phone.post("/accounts/login/", login=party.people[0].name, password=PASSWORD)
        assert login.status_code == 302
        assert (await phone.socket(party.path)).hand == party.sockets[0].hand
        await phone.post(f"{party.path}say/", htmx=True, text="Still here")
        await party.move()
        for socket in party.sockets:
            await socket.until(lambda: "Still here" in socket.regions["messages"])  # noqa: B023
        for site, count in zip(sites, warnings, strict=True):
            await eventually(lambda: site.log.count("Redis is not answering") > count)  # noqa: B023
    for site in sites:
        await eventually(lambda: site.log.rfind("answering again") > site.log.rfind("not answering"))  # noqa: B023
    await eventually(lambda: both_listen_to(shared_redis, party))
    await party.move(3)


async def test_login_attempts_are_still_limited_without_redis(sites, shared_redis):
    name = (await newcomer(sites[0])).name
    guesser = Visitor(sites[0].url)
    with shared_redis.down():
        for _guess in range(8):
            await guesser.post("/accounts/login/", login=name, password="a wrong guess")
        assert (await guesser.post("/accounts/login/", login=name, password=PASSWORD)).status_code != 302
