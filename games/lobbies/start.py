"""From a lobby to a game, and from a finished game to the next lobby."""

from dataclasses import asdict, replace

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access
from games.engine import HouseRules
from games.engine.proof import draw_seats
from games.engine.state import MIN_PLAYERS
from games.errors import Conflict
from games.models import Game, Lobby, Seat
from games.play import commit
from games.results import ratings

from . import membership


def start(lobby_id: int, user: User, fill_to: int = 0) -> Game:
    """Deal, after adding bots until there are ``fill_to`` players."""
    with membership.editing(lobby_id) as lobby:
        access.require_host(user, lobby)
        for _bot in range(min(fill_to, lobby.size) - lobby.members.count()):
            membership.seat_bot(lobby, "normal")
        members = list(lobby.members.select_related("user"))
        if len(members) < MIN_PLAYERS:
            raise Conflict(
                "too_few", _("A game needs at least three players. Add a bot, or wait for someone.")
            )
        proof, order = draw_seats(lobby.secret, [member.contribution for member in members])
        game = Game.objects.create(
            lobby=lobby,
            seed=proof.seed,
            rules=asdict(lobby.house_rules),
            rated=ratings.would_be_rated(lobby, members),
        )
        Seat.objects.bulk_create(
            Seat(
                game=game,
                index=index,
                user=member.user,
                bot=member.bot,
                bot_name=member.bot_name,
                contribution=proof.contributions[index],
                ranked=bool(member.user and not member.user.is_guest),
            )
            for index, member in enumerate(members[entrant] for entrant in order)
        )
        lobby.members.all().delete()
        lobby.status, lobby.seen_at = Lobby.Status.STARTED, timezone.now()
        pace = _usual_pace(user)
        commit.change(game.pk, lambda table, now: table.with_new_turn(now)._replace(pace=pace))
    return game


def against_bots(user: User, rules: HouseRules, first_round: int, level: str | None) -> Lobby:
    """A lobby that its page starts at once, as soon as the browser has added to the shuffle."""
    level = level or ("normal" if user.seats.exists() else "easy")
    options = asdict(replace(rules, first_round=first_round))
    return membership.create(user, (level,) * 3, public=False, starts_at_once=True, rules=options)


def rematch(lobby_id: int, user: User) -> Lobby:
    """Offer a rematch with the same group and rules, or accept the one on offer."""
    with membership.editing(lobby_id, must_be_open=False) as old:
        access.require_present(user, old)
        if old.status != Lobby.Status.STARTED or not old.game.is_over:
            raise Conflict("still_running", _("Finish this game first."))
        if old.rematch and old.rematch.status != Lobby.Status.CLOSED:
            if old.rematch.status == Lobby.Status.OPEN:
                membership.join(old.rematch.pk, user)
            return old.rematch
        seats = list(old.game.seats.all())
        old.rematch = membership.create(
            user,
            tuple(seat.bot for seat in seats if seat.bot),
            size=len(seats),
            starts_at_once=all(seat.bot or seat.user_id == user.pk for seat in seats),
            is_rematch=True,
            **{
                key: getattr(old, key) for key in ("title", "public", "rules", "turn_seconds", "phrases_only")
            },
        )
        old.rematch.removed.set(old.removed.all())
        return old.rematch


def _usual_pace(user: User) -> str:
    """The pace the host last chose, which counts only against bots alone."""
    last = user.seats.order_by("-game").values_list("game__pace", flat=True)[1:2]
    return next(iter(last), "normal")
