"""What a move leaves for the other players, judged from public facts alone."""

from collections import Counter
from math import exp
from typing import NamedTuple

from games.engine import Action, SeatView
from games.engine.cards import DECK, SUITS, Card
from games.engine.rules import penalty_after

from .hand import Features

# A rival who is one round ahead of another matters e ** FOCUS_ON_LEADER times as much.
FOCUS_ON_LEADER = 0.6
# Each card in a rival's hand adds about this much to the chance that their play changes the suit.
SUIT_CHANGE_PER_CARD = 0.07


class Handover(NamedTuple):
    """The table as a turn leaves it."""

    suit: str
    direction: int
    skips: bool = False
    penalty: int = 0
    requested: bool = False


class Outlook(NamedTuple):
    features: Features
    suit_returns: float  # rough chance that the suit is still in force at the seat's next turn


def handover(view: SeatView, action: Action) -> Handover:
    """What a play or a pass hands to the next player."""
    if not action.cards:
        return Handover(view.suit, view.direction)
    rank, suit = action.cards[0][0], action.suit or action.cards[-1][1]
    if rank == view.wild and not view.rules.wild_keeps_action:
        return Handover(suit, view.direction, requested=bool(action.suit))
    direction = -view.direction if rank == "4" else view.direction
    return Handover(
        suit, direction, rank == "A", penalty_after(view.penalty, action.cards), bool(action.suit)
    )


def threats(rounds: tuple[int, ...], seat: int) -> dict[int, float]:
    """How much each rival matters to this seat. The shares add up to 1."""
    danger = {rival: exp(-FOCUS_ON_LEADER * round_) for rival, round_ in enumerate(rounds) if rival != seat}
    total = sum(danger.values())
    return {rival: amount / total for rival, amount in danger.items()}


class Rivals:
    """The rivals of the seat on turn, and the cards that it has not seen."""

    def __init__(self, view: SeatView) -> None:
        self.view = view
        self.threats = threats(view.rounds, view.turn)
        seen = Counter(view.hand + view.pile)
        self.unseen: dict[Card, int] = {card: 2 - seen.get(card, 0) for card in DECK}
        self.unseen_total = max(1, sum(self.unseen.values()))
        self.unseen_of: dict[str, int] = dict.fromkeys("".join(DECK), 0)  # by rank and by suit
        for card, copies in self.unseen.items():
            self.unseen_of[card[0]] += copies
            self.unseen_of[card[1]] += copies
        self.chances_to_follow = {rival: self._chances_to_follow(rival) for rival in self.threats}
        self._outlooks: dict[Handover, Outlook] = {}

    def standing(self) -> Features:
        """What no move changes. It decides nothing, but tuning would credit it to other features."""
        view = self.view
        features: Features = {
            f"standing: own round {view.rounds[view.turn]}": 1,
            f"standing: best rival in round {min(view.rounds[rival] for rival in self.threats)}": 1,
        }
        for rival, threat in self.threats.items():
            name = f"standing: rival with {min(view.hand_sizes[rival], 10)} cards"
            features[name] = features.get(name, 0) + threat
        return features

    def outlook(self, left: Handover) -> Outlook:
        if left not in self._outlooks:
            self._outlooks[left] = self._outlook(left)
        return self._outlooks[left]

    def _outlook(self, left: Handover) -> Outlook:
        view = self.view
        seats = len(view.rounds)
        rivals = [(view.turn + left.direction * distance) % seats for distance in range(1, seats)]
        features: Features = {}
        suit_returns = 1.0

        def add(name: str, amount: float) -> None:
            features[name] = features.get(name, 0) + amount

        for place, rival in enumerate(rivals, start=-left.skips):
            threat, size = self.threats[rival], view.hand_sizes[rival]
            who = f"rival with {min(size, 5)} cards"
            follows = self.chances_to_follow[rival][left.suit]
            if place < 0:
                add(f"{who} is skipped", threat)
                continue
            if place == 0 and left.penalty:
                add(f"{who} faces a penalty", threat)
                add(f"{who} faces penalty cards", threat * min(left.penalty, 10) / 5)
                size, follows = size + left.penalty, max(follows, 0.7)
            elif place == 0:
                add(f"{who} is next", threat)
                add(f"{who} is next and can follow", threat * follows)
                if left.requested and size <= 2 and not view.rules.wild_after_request:
                    add(f"{who} is bound by a request", threat)
            else:
                add(f"{who} comes later and can follow", threat * follows * suit_returns)
            suit_returns *= 1 - follows * min(0.6, SUIT_CHANGE_PER_CARD * size)
        add("cards of the rival who plays just before", min(view.hand_sizes[rivals[-1]], 8) / 8)
        return Outlook(features, suit_returns)

    def _chances_to_follow(self, rival: int) -> dict[str, float]:
        """Share the rival's cards among the suits that they could hold, by how many of each are unseen."""
        size, ceilings = self.view.hand_sizes[rival], self.view.could_hold[rival]
        shares = [ceiling * self.unseen_of[suit] for suit, ceiling in zip(SUITS, ceilings, strict=True)]
        total = sum(shares)
        return {
            suit: 1 - (1 - min(1, size * share / total / ceiling)) ** ceiling if share else 0
            for suit, ceiling, share in zip(SUITS, ceilings, shares, strict=True)
        }
