"""Who in this process wants which news."""

from abc import ABC, abstractmethod
from collections import defaultdict

from games import news
from games.play.table import Table

from .relay import relay

listeners: dict[news.News, set["Listener"]] = defaultdict(set)  # by topic


class Listener(ABC):
    """A room of sockets, or a program's stream."""

    def __init__(self) -> None:
        self._topics: set[news.News] = set()

    @abstractmethod
    def reload_soon(self) -> None:
        """Something among its topics has changed."""

    @abstractmethod
    async def hear_move(self, table: Table) -> None:
        """A game among its topics has moved on to this."""

    async def listen_to(self, topics: set[news.News]) -> bool:
        """Returns whether it has gained a topic, whose news it may have missed meanwhile."""
        added = topics - self._topics
        self._replace_topics(topics)
        if relay:
            for group in {news.as_message(topic)[0] for topic in added}:
                await relay.subscribe(group)
        return bool(added)

    def close(self) -> None:
        self._replace_topics(set())

    def _replace_topics(self, topics: set[news.News]) -> None:
        for topic in self._topics - topics:
            listeners[topic].discard(self)
            if not listeners[topic]:
                del listeners[topic]
        for topic in topics - self._topics:
            listeners[topic].add(self)
        self._topics = topics
