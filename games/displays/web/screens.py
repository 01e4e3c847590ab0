"""The screens of a TV: what it shows, the page that connects one, and the page that its QR code opens."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from games import news
from games.access import Viewer
from games.access.displays import require_display, require_may_manage
from games.displays import join_requests, pairing
from games.displays.following import lobby_shown_by
from games.groups.state import GroupState, group_with_id, load_group
from games.groups.web.screen import Period, standings, topics_of
from games.models import Display
from games.news import News, UserChanged
from games.places import place_at
from games.play.table import Table
from games.screens.gathering import Face
from games.screens.looks import look_of
from games.screens.region import Regions, region
from games.screens.room import TableScreen
from games.screens.screen import Facts, Screen, Visit, WholePageScreen, phase
from games.tournaments.web.screens import ProjectorScreen

MOST_SHOWN = 6


@dataclass(frozen=True)
class GatheringScreen(Screen[GroupState]):
    """A group that has no table open. It has no address of its own: only a TV shows it."""

    group_id: int

    def load(self) -> GroupState:
        return load_group(group_with_id(self.group_id))

    def topics(self, state: GroupState) -> Iterable[News]:
        return topics_of(self.group_id, state.names)

    def regions(self, state: GroupState, viewer: Viewer) -> Regions:
        here = tuple(
            Face(state.names[one.user_id], look_of(one.user)) for one in state.members if one.user.is_here
        )
        gathering = region(
            "gathering", faces=here[:MOST_SHOWN], rows=standings(state, Period.SEASON, None)[:MOST_SHOWN]
        )
        return phase(state.group.name) | {"gathering": gathering}


class Showing(NamedTuple):
    display: Display
    screen: Screen[Any]
    state: Any  # that screen's

    @property
    def viewer(self) -> Viewer:
        """A TV is nobody's, even in a browser where a player is logged in."""
        return Viewer(display_id=self.display.pk)


@dataclass(frozen=True)
class DisplayScreen(Screen[Showing]):
    """Shows one of three other screens, and moves from one to the next by itself."""

    token: str

    refreshed_every = 2  # a podium gives way with time alone
    shows_notices = False
    reads_session = True

    @classmethod
    def find(cls, visit: Visit, **address: Any) -> Self:
        return cls(visit.session.get(pairing.SESSION_KEY, ""))

    def load(self) -> Showing:
        """Raises ``Forbidden`` once the display is withdrawn, or its table has closed."""
        display = require_display(
            pairing.connected()
            .select_related("group", "lobby", "tournament")
            .filter(token=self.token)
            .first()
        )
        screen: Screen[Any]
        if display.tournament:
            screen = ProjectorScreen(display.tournament.slug)
        elif lobby := lobby_shown_by(display):
            screen = TableScreen(lobby.slug)
        elif display.group_id:
            screen = GatheringScreen(display.group_id)
        else:
            require_display(None)
        return Showing(display, screen, screen.load())

    def topics(self, state: Showing) -> Iterable[News]:
        return [news.of_place(state.display.place), *state.screen.topics(state.state)]

    def regions(self, state: Showing, viewer: Viewer) -> Regions:
        return state.screen.regions(state.state, state.viewer)

    def after_move(self, state: Showing, table: Table) -> tuple[Showing, Callable[[Viewer], Regions]] | None:
        if not (moved := state.screen.after_move(state.state, table)):
            return None
        return state._replace(state=moved[0]), lambda _viewer: moved[1](state.viewer)

    def newest(self, kept: Showing, read: Showing) -> Showing:
        if kept.screen != read.screen:
            return read
        return read._replace(state=read.screen.newest(kept.state, read.state))


@dataclass(frozen=True)
class PairingScreen(WholePageScreen):
    """A code for a TV, and the TVs that are connected."""

    user_id: int | None
    slug: str = ""
    group_id: int = 0
    event: str = ""

    @classmethod
    def find(cls, visit: Visit, **address: Any) -> Self:
        return cls(visit.viewer.user_id, **address)

    def load(self) -> Facts:
        shown = pairing.shown_from(place_at(self.slug, self.group_id, self.event))
        require_may_manage(User.objects.filter(pk=self.user_id or 0).first() or AnonymousUser(), shown)
        displays = tuple((one.pk, not one.code) for one in pairing.displays_of(shown))
        return Facts(displays, (news.of_place(pairing.owner_of_displays(shown)),))


@dataclass(frozen=True)
class JoinRequestScreen(WholePageScreen):
    """Someone who has scanned a TV's QR code waits here for an answer, and then for a seat."""

    token: str
    user_id: int

    refreshed_every = 3

    @classmethod
    def find(cls, visit: Visit, **address: Any) -> Self:
        return cls(address["token"], visit.viewer.user_id or 0)

    def load(self) -> Facts:
        """It also passes the request on to others, once those who were asked have left or waited too long."""
        display = join_requests.display_at(self.token)
        if asked := join_requests.recent().filter(display=display, user=self.user_id).first():
            join_requests.call_admitters(asked)
        topics = (UserChanged(self.user_id), news.of_place(join_requests.place_shown(display)))
        return Facts(join_requests.standing(display, self.user_id), topics)
