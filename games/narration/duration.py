"""How many minutes a game is likely to take."""

from dataclasses import replace
from math import ceil

from django.conf import settings

from games.engine import HouseRules, State

# The median turns of a game between normal bots, from round 1 to round 8, by whether the same rank fits.
# The number of seats hardly changes them. See docs/analysis.md.
_TURNS = {False: (2, 40, 130, 200, 320, 430, 530, 700), True: (2, 20, 55, 95, 150, 210, 260, 330)}
_LONGER_AGAINST_EASY_BOTS = {False: 1.5, True: 1.25}
# Seconds a turn. Someone alone with bots is quicker, since they are not talking or looking away.
_IN_COMPANY, _ALONE, _BOT = 4, 3, 0.7


def estimated_minutes(rules: HouseRules, seats: int = 4, bots: int = 0, level: str = "normal") -> int:
    """At least 1, and rounded to 5 from 10 up."""
    turns: float = _TURNS[rules.match_rank][rules.first_round - 1]
    if level == "easy":
        turns *= _LONGER_AGAINST_EASY_BOTS[rules.match_rank]
    people = seats - bots
    seconds_a_turn = (people * (_ALONE if people == 1 else _IN_COMPANY) + bots * _BOT) / seats
    minutes = turns * seconds_a_turn / 60
    return max(1, round(minutes)) if minutes < 10 else 5 * round(minutes / 5)


def minutes_to_play_on(state: State) -> int:
    """From this position, alone against bots."""
    rest, seats = replace(state.rules, first_round=max(1, min(state.rounds))), len(state.hands)
    return estimated_minutes(rest, seats, bots=seats - 1)


def event_minutes(heats: int, game_seconds: int) -> int:
    """If every heat runs its time, with the breaks. Time added for slow play comes on top."""
    return ceil((heats * game_seconds + (heats - 1) * settings.BREAK_BETWEEN_HEATS) / 60)
