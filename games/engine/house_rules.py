from dataclasses import dataclass

SWITCHES = ("match_rank", "wild_after_request", "wild_keeps_action", "jack_ends_turn")
RANGES = {"catch_penalty": range(1, 6), "first_round": range(1, 9)}


@dataclass(frozen=True, slots=True, kw_only=True)
class HouseRules:
    """The defaults are the Québec rules as written. A value out of range raises ValueError."""

    match_rank: bool = False
    wild_after_request: bool = False
    wild_keeps_action: bool = True
    jack_ends_turn: bool = False
    catch_penalty: int = 2
    first_round: int = 8

    def __post_init__(self) -> None:
        for name in SWITCHES:
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be true or false")
        for name, allowed in RANGES.items():
            value = getattr(self, name)
            if type(value) is not int or value not in allowed:
                raise ValueError(f"{name} must be a whole number from {allowed[0]} to {allowed[-1]}")


PRESETS = {
    "suit-only": HouseRules(),
    "suit-or-rank": HouseRules(match_rank=True, wild_after_request=True),
}
