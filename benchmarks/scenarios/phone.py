"""How long a slow phone waits: for its first table, and for a tapped card to move."""

import asyncio
import os
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.async_api import Browser, Page, async_playwright

from tests.support.servers import CHROMIUM_NAMES, QUIET_CHROMIUM, Site, find_program

from ..load import Figures
from ..slow_line import SlowLine

RUNS = 7
CPU_SLOWDOWN = 4
LOADING_ROUND_TRIP, PLAYING_ROUND_TRIP = 0.15, 0.4
LOOKING_MS = 1000  # a person looks before tapping, and the table ignores a tap on what has only just appeared
PHONE = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True}
STOPWATCH = Path(__file__).with_name("stopwatch.js")
CARD = "9C"
DEAL = """
from tests.support.cast import arrange_table
game = Game.objects.get(lobby__slug={slug!r})
hands = ["KH KS 7S"] * 4
hands[{seat}] = "{card} 3D 4H 6S 7D TH QS KD"
print(arrange_table(game, hands, top="5C", stock="3H 3H 3S 3S 9D 9D", turn={seat}).revision)
"""


class OtherCheckout(Site):
    """The site of another checkout, run by the Python in its own .venv."""

    def __init__(self, root: Path, **options: object) -> None:
        super().__init__(**options)
        self.root, self.needs_copies = root, False  # its tables and static files are its own

    def command(self, *arguments: object) -> list[str]:
        return [str(self.root / ".venv/bin/python"), str(self.root / "manage.py"), *map(str, arguments)]


async def phone(options: Namespace) -> Figures:
    """A slow phone's wait for its first table, and for a tapped card to move. Needs Chromium."""
    shipped = {"quick": False, "CRAZY8_RATE_LIMITS": "off"}
    with ExitStack() as stack:
        sites = {"here": stack.enter_context(Site(**shipped))}
        if options.beside:
            sites["beside"] = stack.enter_context(OtherCheckout(options.beside, **shipped))
        runs: dict[str, list[Figures]] = {name: [] for name in sites}
        async with async_playwright() as playwright:
            program = os.environ.get("CHROMIUM") or find_program(*CHROMIUM_NAMES)
            browser = await playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
            for _run in range(1 + max(1, round(RUNS * options.scale))):
                for name, site in sites.items():
                    runs[name].append(await _visit(browser, site))
    # The first visit warms the server, and is left out.
    figures = {name: _medians(visits[1:]) for name, visits in runs.items()}
    for name in ("table_ms", "socket_ms") if options.beside else ():
        figures[f"{name}_ratio"] = round(figures["here"][name] / figures["beside"][name], 2)
    return figures


def _medians(visits: list[Figures]) -> Figures:
    figures: Figures = {name: round(median(visit[name] for visit in visits)) for name in visits[0]}
    return figures | {"table_ms_each_run": [round(visit["table_ms"]) for visit in visits]}


async def _visit(browser: Browser, site: Site) -> Figures:
    """A newcomer, with nothing in the browser's cache."""
    line = SlowLine(site.port, LOADING_ROUND_TRIP)
    async with line.opened() as url, await browser.new_context(base_url=url, **PHONE) as context:
        await context.add_init_script(path=STOPWATCH)
        page = await context.new_page()
        devtools = await context.new_cdp_session(page)
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        figures = await _open_a_table(page)
        line.round_trip = PLAYING_ROUND_TRIP
        return figures | await _tap_a_card(page, site)


async def _open_a_table(page: Page) -> Figures:
    requests: list[str] = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("websocket", lambda socket: requests.append(socket.url))
    await page.goto("/")
    await page.wait_for_timeout(LOOKING_MS)
    before_the_tap = len(requests)
    await page.tap("#play-bots")
    table_ms = await _reading(page, "playable")
    return {
        "table_ms": table_ms,
        "socket_ms": await _reading(page, "connected"),
        "requests": len(requests) - before_the_tap,
        "front_page_requests": before_the_tap,
    }


async def _tap_a_card(page: Page, site: Site) -> Figures:
    slug, seat = page.url.split("/")[-2], await page.get_attribute("#table", "data-seat")
    revision = await asyncio.to_thread(site.run, DEAL.format(slug=slug, seat=seat, card=CARD))
    await page.wait_for_selector(f"#now[data-token='{revision}']", state="attached")
    await page.wait_for_timeout(LOOKING_MS)
    card = page.locator(f"#hand .card[data-card='{CARD}']")
    await card.evaluate("(card) => watchCard(card)")
    await card.tap()
    times = {f"{name}_ms": await _reading(page, name) for name in ("card_moves", "card_leaves", "answer")}
    return times | {"card_moves_in_frame": await _reading(page, "card_moves_frames")}


async def _reading(page: Page, name: str) -> float:
    """Waits, through any reload, for the stopwatch to note a time."""
    noted = await page.wait_for_function("(name) => sessionStorage[name]", arg=name, polling=200)
    return float(await noted.json_value())
