"""The regions of a table. Cards reach them only through a ``SeatView``."""

import time
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.utils.safestring import SafeString

from games import access
from games.engine import Event, SeatView, places, seat_view
from games.engine.cards import JACK_OF_CLUBS, ONE_EYED_JACKS, RANKS, Card, Cards, wild_rank
from games.engine.legal import companions, fullest_play
from games.models import Game
from games.play.clocks import catchable_at
from games.play.table import FeedEntry, Table

from .region import Region, Regions, region

STATUS_NAMES = dict(Game.Status.choices)
_NO_ACT = region("act", do="", penalty=0, stuck=False)
# In this order of suits the colours alternate.
_PLACE_IN_HAND = {card: place for place, card in enumerate(rank + suit for suit in "CDSH" for rank in RANKS)}


class Standing(NamedTuple):
    """A row of the result."""

    place: int
    name: str
    is_me: bool
    round: int
    cards: int


class CatchOffer(NamedTuple):
    seat: int
    name: str
    opens_at: str  # Unix time


class SeatOnScreen(NamedTuple):
    """A seat's two rendered regions. A review adds the seat's ``view``, to show its hand."""

    number: int
    who: SafeString
    status: SafeString
    view: SeatView | None = None


def public_regions(table: Table, before: Table | None = None) -> Regions:
    """The same for everyone. For those who were shown ``before``, some of what they have is left out."""
    view = seat_view(table.state, None)
    top = view.pile[-1]
    regions = {
        "stock": region("stock", count=view.stock_size),
        "pile": region("pile", top=top),
        "force": region(
            "force",
            suit=view.suit,
            differs=view.suit != top[1],
            requested=view.requested,
            penalty=view.penalty,
            clockwise=view.direction == 1,
        ),
    }
    if not table.has_same_setup(before):
        for seat, player in enumerate(table.players):
            regions[f"who-{seat}"] = region(
                "who", seat=seat, name=player.name, bot=player.bot, stand_in=player.stand_in
            )
    for seat, tally in enumerate(zip(view.hand_sizes, view.rounds, view.announced, strict=True)):
        regions[f"seat-{seat}"] = _seat(seat, *tally)
    regions["now"] = _now(table, view, before.revision if before else -1)
    return regions


def seat_regions(table: Table, seat: int | None, slug: str, before: Table | None = None) -> Regions:
    """What depends on who is looking. A spectator's seat is None."""
    view = seat_view(table.state, seat)
    regions = {"status": _status(table, view)}
    if setup_changed := not table.has_same_setup(before):
        regions["panel"] = _panel(table, seat, slug)
    if seat is None:
        return regions
    acting = table.is_playing and not table.players[seat].stand_in
    on_turn = acting and view.turn == seat
    regions["hand"] = _hand(view) if on_turn else _waiting_hand(view.hand, view.wild)
    regions["act"] = _act(view) if on_turn else _NO_ACT
    regions["last"] = region("last", due=acting and view.can_announce, done=view.announced[seat])
    regions["offers"] = _offers(table, view) if acting else region("offers")
    if setup_changed:
        regions["choices"] = region(
            "choices",
            running=not table.is_over,
            acting=acting,
            may_pause_or_end=access.may_pause_or_end(table),
            pace=table.pace if access.may_set_pace(table, seat) else "",
            alone=table.against_bots_alone,
            paces=tuple(Game.Pace),
        )
    return regions


@lru_cache(maxsize=4096)
def _seat(seat: int, cards: int, round_: int, announced: bool) -> Region:
    return region("seat", seat=seat, cards=cards, round=round_, wild=wild_rank(round_), announced=announced)


def _act(view: SeatView) -> Region:
    do = "draw" if view.can_draw else "pass" if view.can_pass else ""
    return region("act", do=do, penalty=view.penalty, stuck=not view.leads)


def _hand(view: SeatView) -> Region:
    cards = _cards(view.hand, view.wild, {lead: _plan(view, lead) for lead in view.leads})
    return region("hand", on_turn=True, final=_is_final(view.hand, view.wild)).filled(
        hints=_hints(view), cards=cards
    )


@lru_cache(maxsize=4096)  # it stays the same while the others play
def _waiting_hand(hand: Cards, wild: str) -> Region:
    return region("hand", on_turn=False, final=_is_final(hand, wild)).filled(cards=_cards(hand, wild, {}))


def _is_final(hand: Cards, wild: str) -> bool:
    """No suit is worth asking for after the last card of the last round."""
    return len(hand) == 1 and wild == wild_rank(1)


def _cards(hand: Cards, wild: str, plans: dict[Card, tuple[str, str]]) -> tuple[Region, ...]:
    cards, previous = [], ""
    for card in by_suit(hand):
        cards.append(_card(card, card == previous, card[0] == wild, *plans.get(card, ("", ""))))
        previous = card
    return tuple(cards)


def _plan(view: SeatView, lead: Card) -> tuple[str, str]:
    """The play to propose with a card that fits, and the companions left out of it."""
    proposed = fullest_play(view, lead)
    return " ".join(proposed), " ".join([card for card in companions(view, lead) if card not in proposed])


@lru_cache(maxsize=4096)
def _card(card: Card, twin: bool, wild: bool, proposed: str, spare: str) -> Region:
    return region("card", card=card, twin=twin, wild=wild, proposed=proposed, spare=spare)


def by_suit(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=_PLACE_IN_HAND.__getitem__)


def _now(table: Table, view: SeatView, revision_shown: int) -> Region:
    """The figures that scripts need, and the events since the revision that the page was shown."""
    running = table.is_playing
    deadline = table.deadline
    return region("now").filled(
        revision=table.revision,
        moves=table.move_count,
        token=table.token,
        turn=view.turn if running else "",
        next=view.next_seat if running else "",
        time=f"{time.time():.2f}",
        since=f"{table.since:.2f}",
        deadline=f"{deadline:.2f}" if deadline else "",
        news=tuple([_event(table, entry) for entry in table.feed if entry.revision > revision_shown]),
    )


def _event(table: Table, entry: FeedEntry) -> Region:
    event = entry.event
    target = table.players[event.target].name if isinstance(event, Event) and event.target is not None else ""
    return region("event", event=event).filled(
        revision=entry.revision, name=table.players[event.seat].name, target=target
    )


def _status(table: Table, view: SeatView) -> Region:
    if not table.is_playing:
        return region("status", stopped=STATUS_NAMES[table.status])
    if view.turn != view.seat or table.players[view.turn].stand_in:
        upcoming = table.players[view.next_seat].name
        waiting = region("status", i_am_next=view.next_seat == view.seat)
        return waiting.filled(name=table.players[view.turn].name, next=upcoming)
    return region("status", mine=True, fits=bool(view.leads), penalty=view.penalty, drew=view.drew)


def _panel(table: Table, seat: int | None, slug: str) -> Region:
    if table.is_over:
        view = seat_view(table.state, None)
        standings = [
            Standing(place, table.players[s].name, s == seat, view.rounds[s], view.hand_sizes[s])
            for s, place in enumerate(places(table.state))
        ]
        return region(
            "result",
            slug=slug,
            ending=STATUS_NAMES[table.status],
            won=view.winner is not None,
            i_won=seat is not None and view.winner == seat,
            standings=tuple(sorted(standings, key=lambda standing: standing.place)),
        )
    seated = seat is not None
    return region(
        "panel",
        seated=seated,
        paused=table.status == Game.Status.PAUSED,
        idle=table.status == Game.Status.IDLE and not seated,
        stand_in=seat is not None and table.players[seat].stand_in,
        asking=tuple([player.name for player in table.players if player.wants_to_end and seated]),
        i_agreed=seat is not None and table.players[seat].wants_to_end,
    )


def _offers(table: Table, view: SeatView) -> Region:
    """Buttons that the page shows only once their moment has come."""
    catches = tuple(
        [CatchOffer(s, table.players[s].name, f"{catchable_at(table, s):.2f}") for s in view.catchable]
    )
    waited_for = table.players[view.turn]
    assert view.seat is not None
    if not access.may_hand_over(table, view.seat) or view.turn == view.seat or waited_for.is_automatic:
        return region("offers", catches=catches)
    return region(
        "offers", catches=catches, turn=view.turn, absent=waited_for.name, after=settings.HAND_OVER_AFTER
    )


def _hints(view: SeatView) -> str:
    """The hints that matter on this turn, the most pressing first."""
    top_rank, ranks = view.pile[-1][0], {card[0] for card in view.leads}
    cues = {
        "facing-two": view.penalty and top_rank == "2",
        "facing-jack": view.penalty and top_rank == "J",
        "last-card": len(view.hand) == 2 and view.leads,
        "request": view.bound,
        "wild": view.wild in ranks,
        "jack": JACK_OF_CLUBS in view.leads,
        "one-eye": any(jack in view.leads for jack in ONE_EYED_JACKS),
        "two": "2" in ranks,
        "ace": "A" in ranks,
        "four": "4" in ranks,
    }
    return " ".join([cue for cue, matters in cues.items() if matters])


def seating(rendered: dict[str, SafeString], seats: int, bottom: int) -> list[SeatOnScreen]:
    """The seats in playing order from the one at the bottom of the screen, each with its regions."""
    order = [(bottom + offset) % seats for offset in range(seats)]
    return [SeatOnScreen(s, rendered[f"who-{s}"], rendered[f"seat-{s}"]) for s in order]
