"""The games of a run, and who sits at them. Each person plays one game only."""

import time
from typing import NamedTuple

from .players import PatientVisitor, Player, Sleeper

LONGEST_TURN = 60


class Match(NamedTuple):
    path: str
    players: list[Player]  # those who have the table open
    turn_seconds: int
    is_rated: bool
    opened_at: float

    @property
    def is_timed(self):
        """Whether its timers are meant to run out."""
        return self.turn_seconds < LONGEST_TURN

    @property
    def tabs(self):
        return [tab for player in self.players for tab in player.tabs]

    @property
    def is_over(self):
        return all(tab.is_live and tab.socket.is_over for tab in self.tabs)

    @property
    def moves_seen_by_all(self):
        return min(tab.socket.now("moves") if tab.is_live else -1 for tab in self.tabs)

    @property
    def moves_seen_by_any(self):
        return max(tab.socket.now("moves") if tab.socket else 0 for tab in self.tabs)


async def start_match(sites, number, turn_seconds, random):
    """Given ``turn_seconds``, it seats a player, a sleeper, someone who never comes, and a bot."""
    urls, opened_at, is_rated = [site.url for site in sites], time.time(), number % 3 == 1
    host, *others = people = [
        await PatientVisitor(urls[0]).sign_up(f"Player{number}x{index}")
        for index in range(3 if turn_seconds else random.randint(2, 3))
    ]
    size = 4 if turn_seconds else random.randint(3, 4)
    path = await host.open_lobby(size=size, length=5 if is_rated else 3, timer=LONGEST_TURN)
    for person in others:
        assert (await person.post(f"{path}join/")).headers["location"] == path
    if turn_seconds:  # shorter than the form offers
        slug = path.split("/")[-2]
        sites[0].sql("UPDATE games_lobby SET turn_seconds = %s WHERE slug = %s", turn_seconds, slug)
    assert (await host.post(f"{path}start/", htmx=True, fill_to=6)).status_code == 204
    roles = [Player, Sleeper] if turn_seconds else [Player] * len(people)
    players = [
        role(person, path, random.sample(urls, len(urls)), random)
        for role, person in zip(roles, people, strict=False)
    ]
    return Match(path, players, turn_seconds or LONGEST_TURN, is_rated, opened_at)
