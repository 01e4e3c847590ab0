"""The regions of a table. Cards reach them only through a ``SeatView``."""

from functools import cache, lru_cache
from typing import NamedTuple

from django.conf import settings
from django.utils.safestring import SafeString

from accounts.models import User
from games import access
from games.engine import SeatView, seat_view
from games.engine.cards import wild_rank
from games.models import Game, Lobby
from games.play import clocks, turns
from games.play.table import Table

from .feed import is_in_the_news, now_region
from .hand import hand_on_turn, waiting_hand
from .looks import Look, looks_of
from .region import Region, Regions, region
from .result import result_region

_NO_ACT = region("act", do="", penalty=0, stuck=False)
_NO_OFFERS = region("offers")


class CatchOffer(NamedTuple):
    seat: int
    name: str
    opens_at: str  # Unix time


class SeatOnScreen(NamedTuple):
    """A seat's two rendered regions. A review adds the seat's ``view``, to show its hand."""

    number: int
    who: SafeString
    tally: SafeString
    view: SeatView | None = None


def public_regions(table: Table, before: Table | None = None) -> Regions:
    """What a spectator sees. For those who were shown ``before``, some of what they have is left out."""
    view, was = seat_view(table.state, None), before.state if before else None
    regions = {
        "stock": region("stock", count=view.stock_size, penalty=view.penalty),
        "force": region("force", suit=view.suit, requested=view.requested, clockwise=view.direction == 1),
        "pile": region("pile", top=view.pile[-1], overruled=view.suit != view.pile[-1][1]),
    }
    if not (was and table.has_same_setup(before) and was.rounds == view.rounds):
        regions |= _people(table, view)
    for seat, tally in enumerate(zip(view.hand_sizes, view.announced, strict=True)):
        if not was or tally != (len(was.hands[seat]), was.announced[seat]):
            regions[f"seat-{seat}"] = _tally(seat, *tally)
    regions["now"] = now_region(table, None, before)
    return regions


def seat_regions(table: Table, seat: int | None, slug: str, before: Table | None = None) -> Regions:
    """What to add to the public regions, or put in their place, for one seat. A spectator's is None."""
    view = seat_view(table.state, seat)
    regions = {"status": _status(table, view)}
    if setup_changed := not table.has_same_setup(before):
        regions["panel"] = result_region(table, seat, slug) if table.is_over else _panel(table, seat)
    if seat is None:
        return regions
    if is_in_the_news(table, seat, before):
        regions["now"] = now_region(table, seat, before)
    acting = table.is_playing and not table.players[seat].stand_in
    on_turn = acting and view.turn == seat
    regions["hand"] = hand_on_turn(view) if on_turn else waiting_hand(view.hand, view.wild)
    regions["act"] = _act(view) if on_turn else _NO_ACT
    regions["last"] = _last(acting and view.can_announce, view.announced[seat])
    regions["offers"] = _offers(table, view, seat) if acting else _NO_OFFERS
    if table.players[seat].learning:
        regions["ready"] = region("ready", is_held=table.is_held and table.is_playing)
    if not before or before.state.rounds[seat] != view.rounds[seat]:
        regions["my_wild"] = region("my_wild", wild=view.wild)
    if table.kind is Game.Kind.DAILY:
        regions["turn_count"] = region("turn_count", turns=table.daily_turns)
    if setup_changed:
        regions["choices"] = region(
            "choices",
            running=not table.is_over,
            acting=acting,
            may_pause_or_end=access.may_pause_or_end(table),
            ends_at_once=turns.end_if_agreed(table.with_player(seat, wants_to_end=True)).is_over,
            alone=table.against_bots_alone and table.kind is not Game.Kind.EVENT,
        )
        has_bots = any(player.is_automatic for player in table.players)
        sets_pace = has_bots and not table.is_over and access.may_set_pace(table, seat)
        regions["pace_control"] = region("pace", pace=table.pace if sets_pace else "", paces=tuple(Game.Pace))
    return regions


def fixed_regions(lobby: Lobby, table: Table, user: User | None) -> Regions:
    """Parts of the page that no socket replaces. They are regions so that pages share their renderings."""
    rules, seat = lobby.house_rules, table.seat_of(user.pk if user else None)
    wild = wild_rank(max(1, min(table.state.rounds) if seat is None else table.state.rounds[seat]))
    is_learning = seat is not None and table.players[seat].learning and table.kind is not Game.Kind.PRACTICE
    later_rounds = tuple((round_, wild_rank(round_)) for round_ in range(rules.first_round - 1, 0, -1))
    regions = {
        "help_sheets": region("help_sheets", rules=rules, seconds=lobby.turn_seconds, wild=wild),
        "hints": region(
            "hints",
            rules=rules,
            is_learning=is_learning,
            later_rounds=later_rounds,
        ),
    }
    if user:
        chosen = tuple((name, getattr(user, name)) for name in User.PREFERENCES)
        regions["preferences"] = region("preferences", chosen=chosen)
    return regions


def seating(rendered: dict[str, SafeString], seats: int, bottom: int) -> list[SeatOnScreen]:
    """The seats in playing order from the one at the bottom of the screen, each with its regions."""
    order = [(bottom + offset) % seats for offset in range(seats)]
    return [SeatOnScreen(s, rendered[f"who-{s}"], rendered[f"seat-{s}"]) for s in order]


def _people(table: Table, view: SeatView) -> Regions:
    """Who sits where, and the track on which they race from the first round to the last."""
    looks, regions = looks_of(table.players), {}
    for seat, (player, round_) in enumerate(zip(table.players, view.rounds, strict=True)):
        regions[f"who-{seat}"] = region(
            "who",
            look=looks[seat],
            wild=wild_rank(round_) if round_ else "",
            bot=player.bot,
            automatic=player.is_automatic,
            guest=player.guest and table.public,
            away=player.away and not table.is_over,
        ).filled(seat=seat, name=player.name, round=round_)
    pegs = list(zip(looks, view.rounds, strict=True))
    steps = [
        _step(round_, tuple([look for look, reached in pegs if reached == round_]))
        for round_ in range(max(view.rules.first_round, *view.rounds), -1, -1)
    ]
    return regions | {"track": region("track").filled(steps=tuple(steps))}


def _step(round_: int, looks: tuple[Look, ...]) -> Region:
    return region("step", round=round_).filled(pegs=tuple([region("peg", look=look) for look in looks]))


@lru_cache(maxsize=1024)
def _tally(seat: int, cards: int, announced: bool) -> Region:
    return region("seat", seat=seat, cards=cards, announced=announced)


@cache
def _last(due: bool, done: bool) -> Region:
    return region("last", due=due, done=done)


def _act(view: SeatView) -> Region:
    do = "draw" if view.can_draw else "pass" if view.can_pass else ""
    return region("act", do=do, penalty=view.penalty, stuck=not view.leads)


def _status(table: Table, view: SeatView) -> Region:
    if not table.is_playing:
        return region("status", stopped=table.status.label)
    if view.turn != view.seat or table.players[view.turn].stand_in:
        return _waiting_for(table.players[view.turn].name, view.next_seat == view.seat)
    return region("status", mine=True, fits=bool(view.leads), penalty=view.penalty, may_pass=view.can_pass)


@lru_cache(maxsize=64)  # the seats of one table share it
def _waiting_for(name: str, i_am_next: bool) -> Region:
    return region("status", i_am_next=i_am_next).filled(name=name)


def _panel(table: Table, seat: int | None) -> Region:
    """Notices about the game as a whole. Several can stand at once."""
    paused = table.status is Game.Status.PAUSED
    if seat is None:
        return region("panel", paused=paused, idle=table.status is Game.Status.IDLE)
    me = table.players[seat]
    return region(
        "panel",
        paused=paused,
        may_resume=access.may_pause_or_end(table),
        stand_in=me.stand_in,
        asking=tuple([player.name for player in table.players if player.wants_to_end]),
        i_agreed=me.wants_to_end,
    )


def _offers(table: Table, view: SeatView, seat: int) -> Region:
    """Buttons that the page shows only once their moment has come."""
    catches = tuple(
        [CatchOffer(s, table.players[s].name, f"{clocks.catchable_at(table, s):.2f}") for s in view.catchable]
    )
    waited_for = table.players[view.turn]
    if table.turn_seconds or view.turn == seat or waited_for.is_automatic:
        return region("offers", catches=catches) if catches else _NO_OFFERS
    if (wait := clocks.hand_over_wait(table)) is None:
        do, wait = "nudge", settings.NUDGE_AFTER
    elif access.may_hand_over(table, seat):
        do = "hand_over"
    else:
        return region("offers", catches=catches)
    offers = region("offers", catches=catches, do=do, turn=view.turn)
    return offers.filled(name=waited_for.name, after=f"{wait:.2f}")
