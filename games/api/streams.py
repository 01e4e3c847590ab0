"""A program's stream of JSON lines: the state of each of its tables, and then each change."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from django.utils import timezone

from games.errors import DATABASE_TROUBLE, BadToken, LockedOut
from games.live.listeners import Listener
from games.live.workers import query_workers, writing_workers
from games.lobbies.state import LobbyState, load_lobby_and_table
from games.locking import update_unlocked
from games.models import Member, Program, Seat
from games.news import LobbyChanged, News, TableChanged, UserChanged
from games.play import clocks
from games.play.table import Table

from .tables import table_for

KEEP_ALIVE_SECONDS = 5
CHECK_EVERY, NEWS_ARRIVES_WITHIN = 1, 1


class Version(NamedTuple):
    """Of one table. A later one compares greater."""

    has_started: bool
    revision: int
    lobby_id: int
    slug: str


open_streams: set["Stream"] = set()


class Stream(Listener):
    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program, self.refusal = program, {"type": "error", "code": BadToken().code}
        self.refusal["message"] = str(BadToken().message)  # while the request's language is active
        self.label = str(program)
        self.told: dict[int, Version] = {}  # by lobby
        self._heard: list[Table] = []  # they wait for any reload, which may tell of a later revision
        self._unsent: list[dict[str, Any]] = []
        self._is_stale, self._has_begun = True, False
        self._woken = asyncio.Event()

    def reload_soon(self) -> None:
        self._is_stale = True
        self._woken.set()

    async def hear_move(self, table: Table) -> None:
        self._heard.append(table)
        self._woken.set()

    async def lines(self) -> AsyncIterator[bytes]:
        """It ends when the token is revoked. In an outage it ends too, and the program connects again."""
        open_streams.add(self)
        try:
            while True:
                while self._is_stale:
                    await self._reload()
                self._woken.clear()
                self._tell_of_moves()
                unsent, self._unsent = self._unsent, []
                yield _encoder.encode_lines(unsent) or b"\n"
                with suppress(TimeoutError):
                    async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                        await self._woken.wait()
        except BadToken:
            yield _encoder.encode_lines([self.refusal])
        except (*DATABASE_TROUBLE, LockedOut):
            return
        finally:
            open_streams.discard(self)
            self.close()

    async def _reload(self) -> None:
        self._is_stale = False
        changed = await query_workers.run(_read_changes, self.program, dict(self.told), self._has_begun)
        if not self._has_begun:
            slugs = [version.slug for version, _state in changed]
            self._unsent.append({"type": "hello", "bot": self.label, "tables": slugs})
            self._has_begun = True
        for version, state in changed:
            self._tell(version, state)
        topics: set[News] = {UserChanged(self.program.owner_id)}
        for lobby_id, version in self.told.items():
            topics |= {TableChanged(lobby_id)} if version.has_started else {LobbyChanged(lobby_id)}
        self._is_stale |= await self.listen_to(topics)

    def _tell_of_moves(self) -> None:
        heard, self._heard = self._heard, []
        for table in heard:
            if known := self.told.get(table.id):
                self._tell(Version(True, table.revision, table.id, known.slug), table)

    def _tell_again(self, version: Version, table: Table) -> None:
        if self.told.get(table.id) == version:
            self._unsent.append(table_for(self.program.pk, version.slug, table, since=table.revision))
            self._woken.set()

    def _tell(self, version: Version, state: LobbyState | Table) -> None:
        known = self.told.get(version.lobby_id)
        if known and known >= version:
            return
        line = table_for(
            self.program.pk, version.slug, state, known.revision if known and known.has_started else -1
        )
        self.told[version.lobby_id] = version
        if line["status"] in ("over", "gone"):
            del self.told[version.lobby_id]
            self._is_stale = True  # to stop listening to it
        elif isinstance(state, Table):  # a catch becomes legal with time alone
            for seat in range(len(state.players)):
                if (wait := clocks.catchable_at(state, seat) - time.time()) > 0:
                    asyncio.get_running_loop().call_later(wait + 0.01, self._tell_again, version, state)
        self._unsent.append(line)


async def check_streams() -> None:
    """Show their programs as online, and make up for lost news. It takes four queries for all of them."""
    if streams := list(open_streams):
        ids = {stream.program.pk for stream in streams}
        await writing_workers.run(_mark_seen, ids)
        digests, versions = await query_workers.run(_read_all, ids)
        await asyncio.sleep(NEWS_ARRIVES_WITHIN)
        for stream in streams:
            stored, told = versions[stream.program.pk], stream.told
            is_behind = stored.keys() != told.keys() or any(stored[key] > told[key] for key in stored)
            if is_behind or stream.program.token_digest not in digests:
                stream.reload_soon()


def _mark_seen(program_ids: Collection[int]) -> None:
    update_unlocked(Program.objects.filter(pk__in=program_ids), seen_at=timezone.now())


def _read_all(program_ids: Collection[int]) -> tuple[set[str], dict[int, dict[int, Version]]]:
    """The digests of the tokens that still work, and by program the tables at which it sits."""
    digests = set(Program.objects.allowed().filter(pk__in=program_ids).values_list("token_digest", flat=True))
    waiting = Member.objects.filter(program__in=program_ids)
    playing = Seat.objects.filter(program__in=program_ids, place=None, stand_in=False).order_by()
    versions: dict[int, dict[int, Version]] = defaultdict(dict)
    # Lobbies first, so that a game which starts between the two queries is not missed.
    for has_started, rows in (
        (False, waiting.values_list("program", "lobby__revision", "lobby", "lobby__slug")),
        (True, playing.values_list("program", "game__revision", "game", "game__lobby__slug")),
    ):
        for program_id, revision, lobby_id, slug in rows:
            versions[program_id][lobby_id] = Version(has_started, revision, lobby_id, slug)
    return digests, versions


def _read_changes(
    program: Program, told: dict[int, Version], has_begun: bool
) -> list[tuple[Version, LobbyState | Table]]:
    digests, versions = _read_all([program.pk])
    if program.token_digest not in digests:
        raise BadToken
    if not has_begun:
        _mark_seen([program.pk])
    changed = {version.slug for version in set(versions[program.pk].values()) ^ set(told.values())}
    return [
        (
            Version(bool(table), (table or state.lobby).revision, state.lobby.pk, state.lobby.slug),
            table or state,
        )
        for state, table in map(load_lobby_and_table, sorted(changed))
    ]


_encoder = msgspec.json.Encoder()
