import json
import random
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _
from tqdm import tqdm

from games.bots import LEVELS, Bot
from games.bots.match import BotFault
from games.bots.series import Results, Series
from games.engine import PRESETS, HouseRules, Record, Refusal, seat_view
from games.engine.house_rules import RANGES
from games.engine.state import MAX_PLAYERS, MIN_PLAYERS
from games.management.own_bots import cause_of, failure, load_bot
from games.narration.refusals import explain


class Command(BaseCommand):
    help = "Play games between bots, with no database, and report each level's win rate."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--bots",
            required=True,
            metavar="BOT,BOT,...",
            help=_("One for each seat: your own, like mybot:play, or one of %(levels)s.")
            % {"levels": ", ".join(LEVELS)},
        )
        parser.add_argument(
            "--games", type=int, required=True, metavar="N", help=_("How many games to play.")
        )
        parser.add_argument("--preset", choices=PRESETS, default="suit-only", help=_("The rules to play by."))
        parser.add_argument(
            "--first-round",
            type=int,
            choices=RANGES["first_round"],
            default=HouseRules().first_round,
            help=_("The round in which everyone starts."),
        )
        parser.add_argument("--seed", help=_("Any text. The same seed plays the same games again."))
        parser.add_argument("--save", metavar="DIR", help=_("Write each game's record in this folder."))
        parser.add_argument("--json", action="store_true", help=_("Print the results as JSON."))

    def handle(self, *args: Any, **options: Any) -> None:
        levels, games = _read_levels(options["bots"]), options["games"]
        if games < 1:
            raise CommandError(_("--games must be at least 1."))
        rules = replace(PRESETS[options["preset"]], first_round=options["first_round"])
        seed = _read_seed(options["seed"])
        random.seed(seed)  # for bots that use that module
        series = Series(levels, seed, rules, {name: LEVELS.get(name) or _own_bot(name) for name in levels})
        folder = None if options["save"] is None else Path(options["save"]).expanduser()
        if folder:
            with _saving_in(folder):
                folder.mkdir(parents=True, exist_ok=True)
        quiet = None if options["verbosity"] else True  # None shows progress only on a terminal
        with tqdm(range(1, games + 1), file=options.get("stderr"), disable=quiet, leave=False) as numbers:
            for number in numbers:
                try:
                    record = _play_next(series, f"{number} (--seed {seed})")
                except KeyboardInterrupt:
                    if number > 1:
                        self.stdout.write("\n".join(_report(series.results(), levels)))
                    raise
                if folder:
                    with _saving_in(folder):
                        file = folder / f"game-{number:0{len(str(games))}}.json"
                        file.write_text(json.dumps(record.as_json()) + "\n", encoding="utf-8")
        results = series.results()
        self.stdout.write(json.dumps(results) if options["json"] else "\n".join(_report(results, levels)))


def _read_levels(text: str) -> list[str]:
    levels = [name if ":" in name else name.lower() for name in text.replace(",", " ").split()]
    for level in levels:
        if level not in LEVELS and ":" not in level:
            message = _("There is no bot level “%(level)s”. Use %(levels)s, or your own like mybot:play.")
            raise CommandError(message % {"level": level, "levels": ", ".join(LEVELS)})
    if not MIN_PLAYERS <= len(levels) <= MAX_PLAYERS:
        message = _("--bots needs %(fewest)d to %(most)d levels, separated by commas, not %(given)d.")
        raise CommandError(message % {"fewest": MIN_PLAYERS, "most": MAX_PLAYERS, "given": len(levels)})
    return levels


def _own_bot(name: str) -> Bot:
    choose = load_bot(name)
    return Bot(lambda view, _random: choose(view), catches=False)  # it may catch on its own turn


def _play_next(series: Series, game: str) -> Record:
    try:
        return series.play_next()
    except BotFault as fault:
        state, action, error = fault.state, fault.action, fault.__cause__ or fault
        cause = (
            explain(error.code, state, action) if action and isinstance(error, Refusal) else cause_of(error)
        )
        raise failure(
            series.next_seating[state.turn], game, seat_view(state, state.turn), action, cause
        ) from None


def _read_seed(seed: object) -> str:
    # A shell can pass bytes that are not UTF-8, which the shuffle could not hash.
    return secrets.token_hex(4) if seed is None else str(seed).encode(errors="backslashreplace").decode()


@contextmanager
def _saving_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("Cannot save records in %(folder)s: %(cause)s.")
        raise CommandError(message % {"folder": folder, "cause": error.strerror}) from error


def _report(results: Results, levels: list[str]) -> Iterator[str]:
    yield _("Games: %(games)d. Median turns: %(median_turns)d. Seed: %(seed)s") % results
    for level, wins in results["wins"].items():
        yield _(
            "%(level)s ×%(seats)d: won %(wins)d, or %(rate).1f%% ± %(margin).1f (par %(par).1f%%), "
            "at %(ms).2f ms a decision"
        ) % {
            "level": level,
            "seats": levels.count(level),
            "wins": wins,
            "rate": 100 * results["win_rates"][level],
            "margin": 100 * results["margins"][level],
            "par": 100 * levels.count(level) / len(levels),
            "ms": results["ms_per_decision"][level],
        }
    if results["unfinished"]:
        yield _("Games stopped without a winner: %(unfinished)d") % results
    yield _("Margins are in points, at 95 percent confidence.")
