import json
import os
import time
from contextlib import suppress
from typing import Any

import msgspec
import requests
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.engine import PRESETS, SeatView, legal_actions
from games.engine.reader import read_move
from games.engine.record import move_as_json
from games.management.own_bots import cause_of, failure, load_bot

PATIENCE = 40  # seconds; a busy site can keep a request waiting for 25
SHORT_WAIT = 5
# Refusals that are no fault of the bot's: the table changed while its move was on the way.
OVERTAKEN = ("old_position", "paused", "game_over", "not_seated")


class Refused(CommandError):
    def __init__(self, error: dict[str, str], retry_after: int = 0) -> None:
        super().__init__(error["message"])
        self.code, self.retry_after = error["code"], retry_after


class Command(BaseCommand):
    help = "Play your own bot on a site. With neither --against nor --join, it waits for a host to add it."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("bot", metavar="FILE:FUNCTION", help=_("Your bot, like mybot:play."))
        add("--site", required=True, metavar="URL", help=_("Like https://cards.example.org."))
        add("--token", default=os.environ.get("BOT_TOKEN", ""), help=_("By default, $BOT_TOKEN."))
        add(
            "--against",
            metavar="LEVEL,...",
            help=_("Open tables with these bots. “open” leaves a seat free."),
        )
        add("--join", metavar="CODE", help=_("Play one game at the private table with this code."))
        add("--games", type=int, metavar="N", help=_("By default, it plays until it is stopped."))
        add("--preset", choices=PRESETS, default="suit-only", help=_("The rules to play by."))
        add("--first-round", type=int, default=5, metavar="N", help=_("The round in which everyone starts."))

    def handle(self, *args: Any, **options: Any) -> None:
        self.options, self.choose = options, load_bot(options["bot"])
        self.site, token = options["site"].strip().rstrip("/"), options["token"].strip()
        if not (token and token.isascii()):
            raise CommandError(_("Give the bot’s token in BOT_TOKEN. The site’s “My bots” page makes one."))
        if "://" not in self.site:
            raise CommandError(_("--site must begin with https:// or http://."))
        self.http = requests.Session()
        self.http.headers.update({"Authorization": f"Bearer {token}", "Accept-Language": get_language()})
        self.tables: dict[str, bool | None] = {}  # whether each counts among --games, once that is known
        self.code, self.opens_after = options["join"], 0.0
        self.games_left = options["games"] or (1 if options["join"] else float("inf"))
        has_connected = False
        while self.games_left > 0:
            try:
                with self.call("GET", "stream", stream=True) as stream:
                    has_connected = True
                    self.follow(stream)
            except requests.RequestException as error:
                cause = _("Cannot reach the site: %(cause)s") % {"cause": error}
                if not has_connected:
                    raise CommandError(cause) from None
                self.stderr.write(cause)
            time.sleep(1 if self.games_left > 0 else 0)
        with suppress(Refused, requests.RequestException):
            for table_id in self.tables:  # or their people would wait for it
                self.call("POST", f"tables/{table_id}/leave")

    def follow(self, stream: requests.Response) -> None:
        """Answer each line. A new stream begins with the whole state, so a lost request needs no repair."""
        for text in stream.iter_lines(chunk_size=None):
            match json.loads(text or "{}"):
                case {"type": "error"} as error:
                    raise Refused(error)
                case {"type": "hello", "tables": ids} as hello:
                    self.stdout.write(_("%(bot)s is online.") % hello)
                    self.games_left -= sum(bool(self.tables[ended]) for ended in self.tables.keys() - ids)
                    self.tables = {table_id: self.tables.get(table_id) for table_id in ids}
                case {"type": "table", "status": "over" | "gone"} as table:
                    self.note_end(table)
                case {"type": "table"} as table:
                    self.note(table, self.counts(table))
                    if table["legal"]:
                        self.answer(table)
            if self.games_left <= 0:
                return
            self.stdout.flush()
            self.find_a_table()

    def find_a_table(self) -> None:
        """A table to which a host has added the bot is played too, and holds nothing up."""
        is_free = (
            all(counts is False for counts in self.tables.values()) and time.monotonic() > self.opens_after
        )
        if self.code:
            table = self.call("POST", "tables/join", json={"code": self.code}).json()
            self.code = None
            self.note(table, counts=True)
            self.tables[table["id"]] = True
        elif self.options["against"] and is_free:
            wanted = {name: self.options[name] for name in ("preset", "first_round")}
            wanted["against"] = self.options["against"].lower().replace(",", " ").split()
            try:
                self.note(self.call("POST", "tables", json=wanted).json(), counts=True)
            except Refused as refused:
                if not refused.retry_after:
                    raise
                self.stderr.write(str(refused))
                self.opens_after = time.monotonic() + refused.retry_after

    def counts(self, table: dict[str, Any]) -> bool:
        """Whether a table that this run did not ask for is one of its games, as the last run's can be."""
        if not (self.options["join"] or self.options["against"]):
            return True
        is_wanted = table["status"] != "open" or "open" in (self.options["against"] or "")
        return is_wanted and all(one["bot"] for one in table["players"])

    def note(self, table: dict[str, Any], counts: bool) -> None:
        if self.tables.get(table["id"]) is None:
            self.tables[table["id"]] = counts
            self.stdout.write(self.site + table["url"])
            if table["code"]:
                self.stdout.write(_("It is waiting for players. The code is %(code)s.") % table)

    def answer(self, table: dict[str, Any]) -> None:
        view, action = read_view(table["view"]), None
        try:
            action = self.choose(view)
        except Exception as error:
            raise failure(self.options["bot"], table["id"], view, None, cause_of(error)) from None
        try:
            self.call(
                "POST",
                f"tables/{table['id']}/moves",
                json=move_as_json(action) | {"position": table["position"]},
            )
        except Refused as refused:
            if refused.code == "unauthorized":
                raise
            if refused.code not in OVERTAKEN and action not in legal_actions(view):
                raise failure(self.options["bot"], table["id"], view, action, str(refused)) from None

    def note_end(self, table: dict[str, Any]) -> None:
        self.games_left -= bool(self.tables.pop(table["id"], False))
        if table["status"] == "gone":
            self.stdout.write(_("It no longer has a seat at %(id)s.") % table)
        else:
            result = {"id": table["id"], "place": table["places"][table["view"]["seat"]]}
            self.stdout.write(_("It finished in place %(place)d at %(id)s.") % result)

    def call(self, method: str, path: str, **details: Any) -> requests.Response:
        """Waits out a short limit. Raises ``Refused``, or ``RequestException`` if the site is in trouble."""
        response = self.http.request(method, f"{self.site}/api/v1/{path}", timeout=PATIENCE, **details)
        if 400 <= response.status_code < 500 and "json" in response.headers.get("Content-Type", ""):
            if 0 < (seconds := int(response.headers.get("Retry-After", 0))) <= SHORT_WAIT:
                time.sleep(seconds)
                return self.call(method, path, **details)
            raise Refused(response.json(), seconds)
        response.raise_for_status()
        return response


def read_view(fields: dict[str, Any]) -> SeatView:
    recent = [read_move(move, len(fields["rounds"]), "recent") for move in fields["recent"]]
    return msgspec.convert([(fields | {"recent": recent})[name] for name in SeatView._fields], SeatView)
