"""The daily deal: one short game, the same for everyone, that the expert bot is known to win."""

import secrets
from dataclasses import asdict
from datetime import date, timedelta

from django.db import IntegrityError, transaction

from accounts.models import User
from accounts.names import BOT_NAMES
from games.bots import LEVELS
from games.bots.match import match_steps
from games.engine import Action
from games.lobbies.bot_games import BOTS, SHORT_GAME, usual_pace
from games.models import DailyDeal, DailyTry, Game, Lobby, Move
from games.play.opening import Entrant, KnownDeal, open_game
from games.play.table import LoggedMove

LEVEL = "normal"
PARS = range(15, 41)  # neither a walkover nor a long game
PAST_DAYS = 365  # how far back a day can be dealt that nobody played at the time


def is_playable(day: date, today: date) -> bool:
    return day <= today and (
        today - day <= timedelta(days=PAST_DAYS) or DailyDeal.objects.filter(day=day).exists()
    )


def try_of(user: User, day: date) -> DailyTry | None:
    tries = DailyTry.objects.filter(deal__day=day, game__seats__user=user)
    return tries.select_related("deal__expert_game__lobby", "game__lobby").first()


def play(user: User, day: date, today: date) -> Game:
    """This user's game of that day's deal, which is dealt now unless they have one. ``today`` is theirs."""
    deal = deal_of(day)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)  # two tabs must not each get a try
        if tried := try_of(user, day):
            return tried.game
        model = deal.expert_game
        bots = [Entrant(bot=seat.bot, bot_name=seat.bot_name) for seat in model.seats.exclude(index=0)]
        lobby = Lobby(public=False, host=user, rules=model.rules)
        game = open_game(
            [Entrant(user), *bots], lobby, KnownDeal(model.seed), usual_pace(user), Game.Kind.DAILY
        )
        DailyTry.objects.create(game=game, deal=deal, on_the_day=day == today)
        return game


def deal_of(day: date) -> DailyDeal:
    """It is made when the first person asks to play it."""
    if deal := DailyDeal.objects.filter(day=day).first():
        return deal
    seed, moves = _won_by_the_expert()
    bots = [Entrant(bot=LEVEL, bot_name=name) for name in BOT_NAMES[:BOTS]]
    start = KnownDeal(seed, tuple(LoggedMove(move, Move.By.BOT) for move in moves))
    try:
        with transaction.atomic():
            lobby = Lobby(public=False, rules=asdict(SHORT_GAME))
            entrants = [Entrant(bot="expert", bot_name="Expert"), *bots]
            game = open_game(entrants, lobby, start, kind=Game.Kind.EXPERT)
            return DailyDeal.objects.create(day=day, expert_game=game, par=_turns_of_first_seat(moves))
    except IntegrityError:  # someone else has just made it
        return DailyDeal.objects.get(day=day)


def _won_by_the_expert() -> tuple[str, list[Action]]:
    """A random seed and its game. About one seed in three will do."""
    bots = [LEVELS["expert"], *[LEVELS[LEVEL]] * BOTS]
    while True:
        seed = secrets.token_hex(32)
        moves, states = zip(*match_steps(bots, seed, SHORT_GAME), strict=True)
        if states[-1].winner == 0 and _turns_of_first_seat(list(moves)) in PARS:
            return seed, list(moves)


def _turns_of_first_seat(moves: list[Action]) -> int:
    return sum(move.seat == 0 and move.do in ("play", "pass") for move in moves)
