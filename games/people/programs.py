"""An account's programs: making one, its token, and deleting it."""

import secrets

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.text import fold
from games import access, news
from games.errors import Conflict, TooFast, lazy_format
from games.lobbies import programs as seating
from games.locking import lock
from games.models import Game, Lobby, Program
from games.models.program import token_digest

PROGRAMS_AN_ACCOUNT = 5


@transaction.atomic
def create(owner: User, name: str) -> str:
    """Returns its token, which is not stored."""
    access.require_may_own_programs(owner)
    lock(User.objects.filter(pk=owner.pk))
    names = [fold(one.name) for one in owner.programs.all()]
    if fold(name) in names:
        raise Conflict("taken", _("You already have a bot of that name."))
    if len(names) >= PROGRAMS_AN_ACCOUNT:
        message = _("An account can have %(limit)d bots. Delete one first.")
        raise TooFast("too_many_bots", lazy_format(message, limit=PROGRAMS_AN_ACCOUNT))
    token = _new_token()
    owner.programs.create(name=name, token_digest=token_digest(token))
    return token


def replace_token(program: Program) -> str:
    """The old one stops working, and its streams end."""
    token = _new_token()
    Program.objects.filter(pk=program.pk).update(token_digest=token_digest(token), seen_at=None)
    news.publish(news.UserChanged(program.owner_id))
    return token


@transaction.atomic
def delete(program: Program) -> None:
    """Its games stay whole, with an anonymous seat."""
    seating.leave_all(program)
    relabel(program, "")
    Program.objects.filter(pk=program.pk).delete()
    news.publish(news.UserChanged(program.owner_id))


def delete_all_of(owner: User) -> None:
    for program in owner.programs.all():
        delete(program)


def relabel(program: Program, label: str) -> None:
    """Raising the revisions makes each server read those tables again."""
    Lobby.objects.filter(members__program=program).update(revision=F("revision") + 1)
    Game.objects.filter(seats__program=program).update(revision=F("revision") + 1)
    program.memberships.update(bot_name=label)
    program.seats.update(bot_name=label)


def _new_token() -> str:
    return f"c8_{secrets.token_urlsafe(32)}"
