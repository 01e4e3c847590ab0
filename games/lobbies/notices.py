"""Telling one person something, on whatever page they have open or open next."""

from accounts.models import Notice, Sanction
from games import news


def tell(
    user_id: int, kind: Notice.Kind, path: str = "", reason: str = "", sanction: Sanction | None = None
) -> None:
    """A notice that is already waiting is not repeated."""
    details = {"user_id": user_id, "kind": kind, "path": path, "reason": reason, "sanction": sanction}
    if not Notice.objects.filter(**details).exists():
        Notice.objects.create(**details)
    news.publish(news.UserChanged(user_id))


def withdraw(user_id: int, path: str) -> None:
    """Take back what was said about a table, once its reader has a place there again."""
    Notice.objects.filter(user=user_id, path=path).delete()
    news.publish(news.UserChanged(user_id))
