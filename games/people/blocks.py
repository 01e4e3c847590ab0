"""Blocking someone hides their chat, and keeps them from one's tables."""

from django.utils.translation import gettext_lazy as _

from accounts.models import Block, User
from games.errors import Conflict
from games.lobbies.editing import redraw_lobbies_of


def set_blocked(user: User, other: User, blocked: bool) -> None:
    if user.pk == other.pk:
        raise Conflict("self", _("You cannot block yourself."))
    if blocked:
        Block.objects.get_or_create(blocker=user, blocked=other)
    else:
        user.blocks.filter(blocked=other).delete()
    redraw_lobbies_of(user)


def copy_blocks(old: User, new: User) -> None:
    """Both those that they made and those made against them."""
    blocks = [Block(blocker_id=one.blocker_id, blocked=new) for one in Block.objects.filter(blocked=old)]
    blocks += [Block(blocker=new, blocked_id=one.blocked_id) for one in old.blocks.all()]
    Block.objects.bulk_create([b for b in blocks if b.blocker_id != b.blocked_id], ignore_conflicts=True)
