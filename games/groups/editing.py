"""The one way to change a group."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from games import news
from games.errors import no_such_group
from games.lobbies.editing import redraw_each
from games.locking import lock
from games.models import PlayerGroup


def locked_group(group_id: int) -> PlayerGroup:
    """Call it inside a transaction, before any lobby is locked."""
    if not (group := PlayerGroup.objects.select_for_update(no_key=True).filter(pk=group_id).first()):
        raise no_such_group()
    return group


@contextmanager
def editing_group(group_id: int) -> Iterator[PlayerGroup]:
    """Lock a group for a change. Afterwards save it, or delete it if nobody is left.

    Its lobbies' pages are redrawn, since they show its name and are open to its members.
    """
    with transaction.atomic():
        group = locked_group(group_id)
        lock(group.lobbies.watched())
        yield group
        redraw_each(group.lobbies.all())
        news.publish(news.GroupChanged(group.pk))
        if group.members.exists():
            group.save()
        else:
            group.delete()
