"""The worth of a move, in rounds gained on the rivals: a weighted sum of the features of what it leaves."""

from pathlib import Path

from games.bots.weights import Weights, weights_for
from games.engine import Action, HouseRules, SeatView
from games.engine.cards import ACTION_CARDS, SUITS, Card, Cards
from games.engine.legal import fullest_play

from .hand import Features, shape_of
from .rivals import Handover, Rivals, handover

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


def tuned_weights(rules: HouseRules) -> Weights:
    return weights_for(rules, WEIGHTS_FILE)


def without(hand: Cards, cards: Cards) -> Cards:
    kept = list(hand)
    for card in cards:
        kept.remove(card)
    return tuple(kept)


class Appraisal:
    """Values the moves of the seat on turn. Only differences between values have a meaning."""

    def __init__(self, view: SeatView, weights: Weights) -> None:
        self.view, self.weights, self.rivals = view, weights, Rivals(view)
        self._wild = view.wild
        self._handover_values: dict[Handover, float] = {}

    def value(self, action: Action) -> float:
        if action.do != "draw":
            return self._value_of_ending_turn(self.view.hand, action)
        return self._value_of_drawing()

    def features(self, action: Action) -> Features:
        """Everything that is weighed for a play or a pass."""
        left = handover(self.view, action)
        own = self._own_features(without(self.view.hand, action.cards), action, left)
        return {**own, **self.rivals.outlook(left).features, **self.rivals.standing()}

    def _weigh(self, features: Features) -> float:
        weight = self.weights.get
        return sum([weight(name, 0) * amount for name, amount in features.items()])

    def _value_of_ending_turn(self, hand: Cards, action: Action) -> float:
        left = handover(self.view, action)
        if left not in self._handover_values:
            self._handover_values[left] = self._weigh(self.rivals.outlook(left).features)
        own = self._own_features(without(hand, action.cards), action, left)
        return self._handover_values[left] + self._weigh(own)

    def _own_features(self, kept: Cards, action: Action, left: Handover) -> Features:
        view, rivals = self.view, self.rivals
        if not kept:
            return {f"goes out of round {view.rounds[view.turn]}": 1}
        stage, ways_to_follow, ranks, features = shape_of(kept, self._wild)
        unseen, total = rivals.unseen_of, rivals.unseen_total
        ways = f"{stage}: {min(ways_to_follow[left.suit], 2)} ways to follow"
        features = {
            **features,
            ways: 1,
            f"{ways} if the suit returns": rivals.outlook(left).suit_returns,
            f"{stage}: unseen cards of its ranks": sum([unseen[rank] for rank in ranks]) / total,
            f"{stage}: unseen cards of its suits": sum([unseen[s] for s in SUITS if ways_to_follow[s]])
            / total,
            f"{stage}: unseen wilds": unseen[self._wild] / total,
        }
        if view.rules.match_rank and (action.cards or view.pile)[-1][0] in ranks:
            features["holds the rank on top"] = 1
        return features

    def _value_of_drawing(self) -> float:
        """The best way to end the turn, averaged over the cards that might come."""
        view = self.view
        chosen = [Action(view.turn, "pass")]
        if view.leads:
            plays = [play for lead in view.leads for play in self._plays_from(view, lead)]
            chosen.append(max(plays, key=self.value))
        total, count = 0.0, 0
        for card, copies in self._possible_draws().items():
            hand = tuple(sorted((*view.hand, card)))
            endings = chosen
            if self._fits(card):
                endings = chosen + self._plays_from(view._replace(hand=hand, leads=(card,)), card)
            total += copies * max([self._value_of_ending_turn(hand, ending) for ending in endings])
            count += copies
        return total / count

    def _possible_draws(self) -> dict[Card, int]:
        """Unseen cards and their copies. Plain cards that pair with nothing count as one card a suit."""
        view = self.view
        telling_ranks = {card[0] for card in view.hand} | {self._wild, view.pile[-1][0]}
        stand_ins: dict[str, Card] = {}
        draws: dict[Card, int] = {}
        for card, copies in self.rivals.unseen.items():
            if copies > 0:
                if card[0] not in telling_ranks and card not in ACTION_CARDS:
                    card = stand_ins.setdefault(card[1], card)
                draws[card] = draws.get(card, 0) + copies
        return draws or dict.fromkeys(view.pile, 1)

    def _fits(self, card: Card) -> bool:
        """A guess about a card not yet drawn, so it may overlook a request. The engine judges real cards."""
        view = self.view
        matches_rank = view.rules.match_rank and not view.requested and card[0] == view.pile[-1][0]
        return card[1] == view.suit or card[0] == self._wild or matches_rank

    def _plays_from(self, view: SeatView, lead: Card) -> list[Action]:
        if lead[0] == self._wild:
            return [Action(view.turn, "play", (lead,), suit) for suit in SUITS]
        return [Action(view.turn, "play", fullest_play(view, lead))]
