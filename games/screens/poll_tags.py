import re
from typing import NamedTuple


class PollTag(NamedTuple):
    """What a poll's answer showed, and when. See ``games/live/polls.py``."""

    at: float
    lobby: int = 0  # its revision
    game: int = 0

    def __str__(self) -> str:
        return f"at={self.at:.3f} lobby={self.lobby} game={self.game}"

    @classmethod
    def parse(cls, text: str) -> "PollTag | None":
        found = re.fullmatch(r"at=(\d{1,11}\.\d+) lobby=(\d{1,18}) game=(\d{1,18})", text, re.ASCII)
        return cls(float(found[1]), int(found[2]), int(found[3])) if found else None
