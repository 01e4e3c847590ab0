"""Whether slow work elsewhere on the site holds up the tables."""

import asyncio
from argparse import Namespace
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from itertools import count

from tests.support.visitor import PASSWORD

from ..deployment import Deployment, deploy
from ..load import Figures, play
from ..players import leave, seat
from ..wire import Wire

BOT_TABLES, GAMES_TO_REVIEW, LIST_WATCHERS = 50, 60, 500


async def disturbances(options: Namespace) -> Figures:
    """Paced tables left in peace, then beside each kind of slow work, done over and over."""
    figures = {}
    for disturbance in (_nothing, _bots_thinking, _passwords_hashed, _reviews_computed, _lobby_list_watched):
        with deploy(options.processes, options.together) as deployment:
            tables = await seat(deployment, deployment.deal(options.tables))
            await play(deployment, tables, 2 * options.scale)
            async with disturbance(deployment) as work_done:
                run = await play(deployment, tables, 15 * options.scale, options.pace)
            leave(tables)
        latency = {name: run[name] for name in ("moves", "p50_ms", "p99_ms")}
        figures[disturbance.__name__.lstrip("_")] = latency | work_done
    return figures


@asynccontextmanager
async def _nothing(_deployment: Deployment) -> AsyncIterator[Figures]:
    yield {}


@asynccontextmanager
async def _bots_thinking(deployment: Deployment) -> AsyncIterator[Figures]:
    deployment.prepare("games.deal_to_experts", count=BOT_TABLES)
    done: Figures = {}
    yield done
    done["bot_moves"] = deployment.prepare("games.count_bot_moves")


@asynccontextmanager
async def _passwords_hashed(deployment: Deployment) -> AsyncIterator[Figures]:
    deployment.prepare("people.with_password", name="Ada", password=PASSWORD)

    async def log_in() -> None:
        visitor = deployment.visitor()
        async with visitor.http:
            response = await visitor.post("/accounts/login/", login="Ada", password=PASSWORD)
        assert response.status_code == 302, "the login was refused"

    async with _over_and_over(log_in, "logins") as done:
        yield done


@asynccontextmanager
async def _reviews_computed(deployment: Deployment) -> AsyncIterator[Figures]:
    paths = deployment.prepare("games.finish_games", count=GAMES_TO_REVIEW)
    visitor = deployment.visitor()

    async def review() -> None:
        (await visitor.get(f"{paths.pop()}review/analysis/")).raise_for_status()

    async with visitor.http, _over_and_over(review, "reviews") as done:
        yield done


@asynccontextmanager
async def _lobby_list_watched(deployment: Deployment) -> AsyncIterator[Figures]:
    """The list stays nearly full, and changes several times a second."""
    host = deployment.visitor(deployment.prepare("people.signed_in", count=1)[0])
    titles = map("Table {}".format, count(10))  # asked twice for the same lobby, the site opens one
    lobbies = [await host.open_lobby(title=next(titles)) for _lobby in range(25)]
    frames = 0

    def count_frame(frame: bytes | None) -> None:
        nonlocal frames
        frames += frame is not None

    async def replace_a_lobby() -> None:
        await host.post(f"{lobbies.pop(0)}leave/")
        lobbies.append(await host.open_lobby(title=next(titles)))
        await asyncio.sleep(0.25)

    port = deployment.ports[0]
    watchers = [await Wire.open(port, "/", count_frame, "", "en") for _watcher in range(LIST_WATCHERS)]
    await asyncio.sleep(2)
    async with aclosing(host.http), _over_and_over(replace_a_lobby, "lobbies_replaced") as done:
        yield done
    done["lists_sent"] = frames
    for watcher in watchers:
        watcher.close()


@asynccontextmanager
async def _over_and_over(work: Callable[[], Awaitable[None]], name: str) -> AsyncIterator[Figures]:
    done, wanted = {name: 0}, True

    async def repeat() -> None:
        while wanted:
            await work()
            done[name] += 1

    task = asyncio.create_task(repeat())
    try:
        yield done
    finally:
        wanted = False
        await task
