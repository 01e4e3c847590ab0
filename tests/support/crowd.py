"""People at tables of a running site, for tests that share one and so cannot count on an empty database."""

import asyncio
import secrets
from typing import NamedTuple

from games.engine import read_record

from .truth import Sight, Truth, seat_of
from .visitor import PATIENCE, Screen, Socket, Visitor, start_game


async def newcomer(site, language="en"):
    name = f"P{secrets.randbelow(10**12)}"
    visitor = await Visitor(site.url, language).sign_up(name)
    [(visitor.id,)] = site.sql("SELECT id FROM accounts_user WHERE username = %s", name)
    visitor.name = name
    return visitor


async def newcomers(site, count):
    return [await newcomer(site) for _person in range(count)]


async def new_moderator(site):
    visitor = await newcomer(site)
    site.sql("UPDATE accounts_user SET is_staff = true WHERE id = %s", visitor.id)
    site.sql(
        "INSERT INTO accounts_user_groups (user_id, group_id)"
        " SELECT %s, id FROM auth_group WHERE name = 'Moderators'",
        visitor.id,
    )
    return visitor


async def ban(moderator, visitor):
    case = f"/admin/accounts/user/{visitor.id}/case/"
    assert (await moderator.post(case, action="ban", hours=1, reason="Insults")).status_code == 302


class Party(NamedTuple):
    """A started game. Its people and their sockets are in seat order, and seat 0 plays first."""

    site: object
    path: str
    people: list[Visitor]
    sockets: list[Socket]

    @property
    def id(self):
        return lobby_id(self.site, self.path)

    def stored(self, column):
        return self.site.sql(f"SELECT {column} FROM games_game WHERE lobby_id = %s", self.id)[0][0]

    async def in_step(self, *others):
        """Wait until every socket shows what is stored. Only for a table that waits for a person."""
        revision = self.stored("revision")
        for socket in (*self.sockets, *others):
            await socket.until(lambda: socket.now("revision") >= revision)  # noqa: B023

    async def move(self, count=1):
        """For a table without bots."""
        for _move in range(count):
            await self.in_step()
            if ready := [socket for socket in self.sockets if socket.next_command()]:
                await ready[0].move()
        await self.in_step()

    async def finish(self):
        await asyncio.gather(*(socket.play_to_the_end() for socket in self.sockets))

    async def reconnect(self):
        self.sockets[:] = [await person.socket(self.path) for person in self.people]

    async def truth(self):
        """Only once the game is over."""
        return Truth(read_record((await self.people[0].get(f"{self.path}record.json")).content))


async def seat(site, path, people):
    seated = sorted([(await person.socket(path), person) for person in people], key=lambda s: seat_of(s[0]))
    return Party(site, path, [person for _socket, person in seated], [socket for socket, _person in seated])


async def party_of(site, people=3, bots=0, **options):
    """``people`` is a list of visitors, or how many to sign up."""
    people = await newcomers(site, people) if isinstance(people, int) else people
    path = await start_game(people, bots, **{"length": 3, "timer": 60, **options})
    return await seat(site, path, people)


def lobby_id(site, path):
    return site.sql("SELECT id FROM games_lobby WHERE slug = %s", path.split("/")[2])[0][0]


def sights_of(socket):
    """The table after each frame that changed it."""
    screen = Screen()
    for frame in socket.frames:
        screen.update(frame)
        if 'id="now"' in frame:
            yield Sight.of(screen)


def table_shown(screen):
    """Every region but the two that depend on when they were sent, and the figures from one of those."""
    regions = {name: html for name, html in screen.regions.items() if name not in ("now", "notices")}
    return regions, [screen.now(name) for name in ("moves", "token", "turn")]


async def answers_to(socket, *commands):
    """The codes of the refusals that these get. A socket's commands are dealt with in order."""
    start = len(socket.refusals)
    for command in commands:
        await socket.send(**command)
    await socket.connection.send(b"the end")
    await socket.until(lambda: socket.refusals[start:] and socket.refusals[-1][0] == "binary")
    socket.refusals.pop()
    return [code for code, _sentence in socket.refusals[start:]]


async def close_code(socket):
    await asyncio.wait_for(socket.connection.wait_closed(), PATIENCE)
    return socket.connection.close_code


async def eventually(condition):
    """``condition`` looks at something other than a socket."""
    async with asyncio.timeout(2 * PATIENCE):
        while not (result := condition()):  # noqa: ASYNC110 - another process has no event to wait for
            await asyncio.sleep(0.05)
    return result


async def assert_shown_nothing(socket):
    """It is sent only the region that makes its page load again."""
    await socket.until(lambda: socket.regions)
    assert socket.regions.keys() - {"notices"} == {"phase"}
