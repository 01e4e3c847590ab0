from collections import defaultdict
from dataclasses import replace
from statistics import mean

from games.analysis.chances import chances_of_winning
from games.bots import LEVELS
from games.bots.match import match_steps
from games.engine import PRESETS
from tests.bots.tables import arranged


def test_chances_come_true_about_as_often_as_they_say():
    """Fifths, not deciles, and a wider tolerance: scripts/fit-chances has the games for a finer check."""
    cases = defaultdict(list)
    for number in range(300):
        rules = replace(list(PRESETS.values())[number % 2], first_round=3)
        bots = [LEVELS["normal"]] * (3 + number // 2 % 4)
        *states, last = (state for _, state in match_steps(bots, f"calibration:{number}", rules))
        for state in states[::4]:
            for seat, chance in enumerate(chances_of_winning(state)):
                cases[min(4, int(chance * 5))].append((seat == last.winner) - chance)
    assert len(cases) == 5
    assert max(abs(mean(errors)) for errors in cases.values()) < 0.08


def test_a_better_hand_or_round_gives_a_better_chance():
    def chance(hand, round_):
        return chances_of_winning(arranged(hand, "5C", rounds=(round_, 3, 3)).start())[0]

    assert chance("6H 7D 9D TD", 5) < chance("6H 7D 9D TD", 3) < chance("6H 3D", 3) < chance("6H 3D", 1)
