"""Whether a table has changed, for many askers at the cost of one query."""

import asyncio
from collections.abc import Collection
from typing import NamedTuple

from games.models import Lobby

from .workers import query_workers


class Revisions(NamedTuple):
    lobby_id: int
    lobby: int
    game: int | None  # None until it starts


def read_revisions(slugs: Collection[str]) -> dict[str, Revisions]:
    rows = Lobby.objects.filter(slug__in=slugs).values_list("slug", "pk", "revision", "game__revision")
    return {slug: Revisions(*revisions) for slug, *revisions in rows}


class RevisionReader:
    """Questions that arrive during one query share the next, so no answer is older than its question."""

    def __init__(self) -> None:
        self._slugs: set[str] = set()
        self._next: asyncio.Task[dict[str, Revisions]] | None = None
        self._one_at_a_time = asyncio.Lock()

    async def of(self, slug: str) -> Revisions | None:
        self._slugs.add(slug)
        self._next = self._next or asyncio.create_task(self._read())
        return (await asyncio.shield(self._next)).get(slug)

    async def _read(self) -> dict[str, Revisions]:
        async with self._one_at_a_time:
            slugs, self._slugs, self._next = self._slugs, set(), None
            return await query_workers.run(read_revisions, slugs)


revisions = RevisionReader()
