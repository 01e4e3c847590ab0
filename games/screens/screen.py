"""A screen is a live page: what it is about, who may see it, and its regions.

To make a page live, write a subclass, put ``@shows`` on its view, and give its template a ``data-live`` with
its address. One consumer (``live/consumers.py``) and one poll view (``views/live.py``) do the rest.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from hashlib import blake2s
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from django.contrib.sessions.backends.base import SessionBase
from django.urls import Resolver404, ResolverMatch, resolve

from accounts.models import Notice
from games.access import Viewer
from games.errors import no_such_table
from games.news import News
from games.play.table import Table

from .poll_tags import PollTag
from .region import Region, Regions, region

State = TypeVar("State")
View = TypeVar("View", bound=Callable[..., Any])


class Visit(NamedTuple):
    """Who asks for a screen, by request or by socket."""

    viewer: Viewer
    session: SessionBase


class Screen(ABC, Generic[State]):
    """Subclasses are frozen dataclasses. Sockets that show equal screens share each reading of it."""

    # A server reads it again this often in seconds, for what changes with time alone and for lost news.
    refreshed_every: ClassVar[float] = 5
    shows_notices: ClassVar[bool] = True
    reads_session: ClassVar[bool] = False  # in ``find``, so that a socket must read its session again first

    @classmethod
    def find(cls, visit: Visit, **address: Any) -> Self:
        """From the parts of its address, which by default are its fields. It makes no query."""
        return cls(**address)

    @abstractmethod
    def load(self) -> State:
        """Read it, once for all who look. Raises ``RequestError`` if it no longer exists."""

    @abstractmethod
    def topics(self, state: State) -> Iterable[News]:
        """The news after which it is read again."""

    @abstractmethod
    def regions(self, state: State, viewer: Viewer) -> Regions:
        """It makes no query and translates nothing. Raises ``RequestError`` if they may not see it."""

    def own_regions(self, user_ids: Collection[int]) -> dict[int, Regions]:
        """Regions that must be read for each person, if it has any."""
        return {}

    def after_move(self, state: State, table: Table) -> tuple[State, Callable[[Viewer], Regions]] | None:
        """The new state and what has changed for each viewer, if that can be told without a query."""
        return None

    def newest(self, kept: State, read: State) -> State:
        """With ``after_move``, a move can overtake a reading that began before it."""
        return read

    def attended_lobby(self, state: State, user_id: int) -> int | None:
        """The lobby or game at which this user is present by having this screen open."""
        return None

    def tells_of(self, state: State) -> Collection[str]:
        """The paths of what the page itself shows, about which it needs no passing notice."""
        return ()

    def poll_tag(self, state: State, read_at: float) -> PollTag | None:
        """Lets ``live/polls.py`` answer the next poll without Django, if nothing has changed."""
        return None


class Facts(NamedTuple):
    shown: tuple[object, ...]
    topics: tuple[News, ...]


class WholePageScreen(Screen[Facts]):
    """For a page that seldom changes, and so needs no regions. It is fetched again when its facts do."""

    def topics(self, state: Facts) -> Iterable[News]:
        return state.topics

    def regions(self, state: Facts, viewer: Viewer) -> Regions:
        return phase(*state.shown)


def shows(screen: type[Screen[Any]]) -> Callable[[View], View]:
    """Names the screen that keeps a view's page up to date. It goes above the view's other decorators."""

    def mark(view: View) -> View:
        view.screen = screen  # type: ignore[attr-defined]
        return view

    return mark


def live_page_at(address: str) -> ResolverMatch | None:
    try:
        match = resolve(address)
    except Resolver404:
        return None
    return match if hasattr(match.func, "screen") else None


def screen_at(address: str, visit: Visit) -> Screen[Any]:
    if not (match := live_page_at(address)):
        raise no_such_table()
    screen: Screen[Any] = match.func.screen.find(visit, **match.kwargs)  # type: ignore[attr-defined]
    return screen


def phase(*parts: object) -> Regions:
    """Stands for all that a page shows outside its regions. The page is fetched again when it changes."""
    return {"phase": region("phase", name=blake2s(repr(parts).encode(), digest_size=8).hexdigest())}


def notices_region(notices: Iterable[Notice], besides: Collection[str] = ()) -> Region:
    needless = (*Notice.PASSING, Notice.Kind.GAME_STARTED, Notice.Kind.NIGHT_PLANNED)
    shown = tuple(one for one in notices if not (one.kind in needless and one.path in besides))
    return region("notices", notices=shown)
