"""Telling one person something, on whatever page they have open or open next."""

from accounts.models import Notice, Sanction
from games import news


def tell(
    user_id: int,
    kind: Notice.Kind,
    path: str = "",
    reason: str = "",
    sanction: Sanction | None = None,
    subject: str = "",
) -> None:
    """A notice that is already waiting is not repeated."""
    details = {"kind": kind, "path": path, "reason": reason, "sanction": sanction, "subject": subject}
    if not Notice.objects.filter(user_id=user_id, **details).exists():
        Notice.objects.create(user_id=user_id, **details)
    news.publish(news.UserChanged(user_id))


def withdraw(user_id: int, path: str) -> None:
    """Take back what was said about a table or a group, once its reader has a place there again."""
    Notice.objects.filter(user=user_id, path=path).delete()
    news.publish(news.UserChanged(user_id))


def withdraw_from_all(kind: Notice.Kind, **details: str) -> None:
    """Take back a notice that is no longer true."""
    told = Notice.objects.filter(kind=kind, **details)
    for user_id in told.values_list("user", flat=True):
        news.publish(news.UserChanged(user_id))
    told.delete()
