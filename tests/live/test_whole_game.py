import asyncio

from tests.support.servers import Site
from tests.support.visitor import Visitor, start_game


async def test_smoke():
    with Site(CRAZY8_RATE_LIMITS="off") as site:
        try:
            people = [await Visitor(site.url).sign_up(name) for name in ("Ana", "Ben", "Cléo")]
            path = await start_game(people, bots=1)
            sockets = [await person.socket(path) for person in people]
            await asyncio.gather(*(socket.play_to_the_end() for socket in sockets))
            print(sockets[0].frames[0], sockets[0].frames[20:24], sockets[0].refusals)
            print(sum(len(f) for s in sockets for f in s.frames) / 3 * 4 / sockets[0].now("revision"))
            for page in ("", "log/", "review/", "review/analysis/", "record.json", "outcome/", "poll/"):
                assert (await people[0].get(path + page)).status_code == 200, page
        finally:
            print(site.log)
