"""Random games, checked at every step, for every table size and house rule."""

import json
from collections import Counter
from itertools import permutations, product
from random import Random

import pytest

from games.engine import (
    Action,
    HouseRules,
    Record,
    Refusal,
    apply,
    deal,
    legal_actions,
    places,
    read_record,
    replay,
    seat_view,
)
from games.engine.cards import DECK, PACK, SUITS
from games.engine.legal import fullest_play
from games.engine.state import Position, arrange

RULES = [
    HouseRules(),
    HouseRules(match_rank=True, first_round=3),
    HouseRules(wild_after_request=True, first_round=4),
    HouseRules(wild_keeps_action=False, first_round=2),
    HouseRules(jack_ends_turn=True, first_round=5),
    HouseRules(catch_penalty=5, first_round=2),
    HouseRules(first_round=1, catch_penalty=1),
]
every_table = pytest.mark.parametrize(("players", "rules"), list(product(range(3, 7), RULES)))


def random_game(players, rules, length=250):
    """Yield (state, action about to be applied). Odd tables hoard cards, which empties the stock."""
    random = Random(f"{players}{rules}")
    state = deal(players, "seed", rules)
    for _ in range(length):
        if state.winner is not None:
            return
        actions = [a for seat in range(players) for a in legal_actions(seat_view(state, seat))]
        plays = [a for a in actions if a.do == "play"]
        others = [a for a in actions if a.do != "play"]
        eager = random.random() < (0.1 if players % 2 else 0.85)
        action = random.choice((plays if eager else others) or actions)
        yield state, action
        state, _ = apply(state, action)


def rearranged(state, seat, random):
    """The same game with every card that ``seat`` cannot see dealt again, under another seed."""
    unseen = [card for other, hand in enumerate(state.hands) if other != seat for card in hand]
    unseen += state.stock
    random.shuffle(unseen)
    hands = tuple(
        hand if other == seat else tuple(unseen.pop() for _ in hand) for other, hand in enumerate(state.hands)
    )
    return state._replace(hands=hands, stock=tuple(unseen), seed="another")


def outcome(state, action):
    try:
        after, _ = apply(state, action)
    except Refusal:
        return None
    # Cards under the top one may lie in any order, which also changes a reshuffle that follows at once.
    hands = tuple(len(hand) for hand in after.hands)
    public = (after.suit, after.turn, after.direction, after.penalty, after.requested, after.announced)
    return action.do, tuple(sorted(action.cards)), after.pile[-1], hands, public


def candidates(state, seat, random):
    hand = state.hands[seat]
    yield from (Action(seat, verb) for verb in ("draw", "pass", "announce"))
    yield from (Action(seat, "catch", target=target) for target in range(len(state.hands)))
    groups = [(card,) for card in (*hand, random.choice(DECK))] + [tuple(random.choices(hand or DECK, k=2))]
    for rank in sorted({card[0] for card in hand}):
        same = [card for card in hand if card[0] == rank]
        groups += [tuple(random.sample(same, random.randint(1, len(same)))) for _ in range(2)]
    for cards in groups:
        yield Action(seat, "play", cards, random.choice([None, None, *SUITS]), random.random() < 0.5)
        yield Action(seat, "play", cards)


@every_table
def test_cards_are_conserved_and_the_player_on_turn_can_move(players, rules):
    for state, _ in random_game(players, rules):
        assert Counter(sum(state.hands, state.pile + state.stock)) == Counter(PACK)
        assert any(action.do != "catch" for action in legal_actions(seat_view(state, state.turn)))


@every_table
def test_the_legal_list_agrees_with_what_is_accepted(players, rules):
    random = Random(1)
    for state, _ in list(random_game(players, rules))[::4]:
        for seat in {state.turn, random.randrange(players)}:
            listed = [outcome(state, action) for action in legal_actions(seat_view(state, seat))]
            assert None not in listed
            accepted = {outcome(state, action) for action in candidates(state, seat, random)}
            assert accepted - {None} <= set(listed)


@every_table
def test_a_record_replays_to_the_same_state(players, rules):
    history = list(random_game(players, rules))
    record = Record(
        players=tuple("ABCDEF"[:players]), seed="seed", rules=rules, moves=tuple(a for _, a in history)
    )
    assert replay(read_record(json.dumps(record.as_json()).encode())) == apply(*history[-1])[0]


@every_table
def test_rearranging_unseen_cards_never_changes_a_view(players, rules):
    random = Random(2)
    for state, _ in random_game(players, rules):
        seat = random.choice([None, state.turn, *range(players)])
        assert seat_view(rearranged(state, seat, random), seat) == seat_view(state, seat)


def table_with(hand, top="5C", **changes):
    position = Position((tuple(hand), ("KH",), ("KS",)), (8, 8, 8), (top,), ("3D",) * 2, 0)
    return arrange(position, "seed", HouseRules())._replace(**changes)


@pytest.mark.parametrize(("top", "penalty"), [("5C", 0), ("5H", 0), ("JC", 5)])
def test_every_order_of_jacks_has_its_outcome_listed_once(top, penalty):
    jacks = ("JC", "JC", "JD", "JH", "JH", "JS")
    state = table_with([*jacks, "9D", "9S"], top, penalty=penalty)
    orders = {order for size in range(1, 7) for order in permutations(jacks, size)}
    accepted = {outcome(state, Action(0, "play", order)) for order in orders} - {None}
    listed = [outcome(state, action) for action in legal_actions(seat_view(state, 0)) if action.do == "play"]
    assert Counter(listed) == Counter(accepted)


def test_eight_jacks_in_sixty_cards_give_a_short_list():
    hand = [card for card in PACK if card[0] in "JQKT976"] + ["3C", "3H", "3S", "5D"]
    assert len(hand) == 60
    # Listing every order would give more than 12,000 plays.
    assert 500 < len(legal_actions(seat_view(table_with(hand), 0))) < 1500


@pytest.mark.parametrize(
    ("hand", "top", "lead", "expected"),
    [
        (["JC", "JD", "JH"], "5H", "JH", ("JH", "JD", "JC")),
        (["JC", "JD", "JH"], "5C", "JC", ("JC", "JD")),
        (["8C", "8D"], "5C", "8C", ("8C",)),
        (["6C", "6C", "6D"], "5C", "6C", ("6C", "6C", "6D")),
    ],
)
def test_the_fullest_play_spares_the_jack_of_clubs(hand, top, lead, expected):
    assert fullest_play(seat_view(table_with(hand, top), 0), lead) == expected


def test_ties_share_a_place():
    state = deal(4, "seed", HouseRules())._replace(
        rounds=(3, 0, 3, 3), hands=(("2C", "3C"), (), ("2D", "3D"), ("2H", "3H", "4H"))
    )
    assert places(state) == (2, 1, 2, 4)
