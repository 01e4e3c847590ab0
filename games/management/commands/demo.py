import time
from argparse import ArgumentParser
from dataclasses import asdict, replace
from random import Random
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.management import BaseCommand, CommandError
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.links import absolute_url
from accounts.models import User
from accounts.text import fold
from games.bots import LEVELS
from games.engine import PRESETS, seat_view
from games.groups import membership as groups
from games.groups import organising
from games.groups.tables import go_to_table
from games.lobbies import chat, membership, start
from games.models import ChatMessage, Game, Lobby, Move, PlayerGroup, Report, Seat, Tournament
from games.moderation import reports
from games.people import holdings
from games.play import commit, turns
from games.play.table import Table
from games.tournaments import entrants, heats
from games.tournaments.editing import editing_tournament, running_games

NAMES = ("Demo Alice", "Demo Benoît", "Demo Chloé", "Demo David")
GAMES_IN_THE_GROUP = 4


class Command(BaseCommand):
    help = "Fill an empty site with sample players, games and more. Nobody can log in as them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", action="store_true", help=_("Remove the samples, and nothing else."))

    def handle(self, *args: Any, remove: bool, **options: Any) -> None:
        if not remove:
            self.add_samples()
        elif _remove_samples():
            self.stdout.write(_("Removed the sample players, with their games, group, event and report."))
        else:
            self.stdout.write(_("This site has no sample players."))

    def add_samples(self) -> None:
        with transaction.atomic():
            if Lobby.objects.exists() or User.objects.filter(is_staff=False).exists():
                raise CommandError(
                    _("This site is not empty. To try the samples, set CRAZY8_DATA_DIR to a new folder.")
                )
            players = alice, benoit, chloe, david = [User.objects.create_user(name) for name in NAMES]
            played = [
                _play(players, "suit-only", first_round=8),
                _play([benoit, chloe, alice], "suit-or-rank", first_round=5),
                _play([chloe, david], "suit-only", first_round=3, bots=("expert",)),
            ]
            group = _play_in_a_group(players)
            event = _play_an_event(players)
            chat.say(played[0].pk, alice, phrase=ChatMessage.Phrase.GOOD_GAME)
            rude = chat.say(played[0].pk, david, _("You only ever win by luck. (A sample message.)"))
            reason = _("A sample report: a sore loser.")
            reports.file_report(alice, david, Report.About.MESSAGE, reason, rude, None)

        self.stdout.write(
            _("Added sample players, games, a group, an event and a report. With the site running, open:")
        )
        for path in (
            alice.get_absolute_url(),
            reverse("review", args=[played[0].slug]),
            reverse("leaderboard"),
            group.invitation_path,
            event.get_absolute_url(),
            reverse("admin:games_report_changelist"),
        ):
            self.stdout.write(f"  {absolute_url(None, path)}")
        self.stdout.write(_("To remove them, run this command again with --remove."))


@transaction.atomic
def _remove_samples() -> bool:
    """Returns whether there were any. A game, group or event in which a real person has played stays."""
    # A real player who took one of these names has a password. A moderator may have reset a sample's name.
    named = Q(username__in=NAMES) | Q(sanctions__former_name__in=[fold(name) for name in NAMES])
    samples = list(User.objects.filter(named, password__startswith=UNUSABLE_PASSWORD_PREFIX).distinct())
    real_seats = Seat.objects.filter(user__isnull=False).exclude(user__in=samples)
    lobbies = list(
        Lobby.objects.filter(game__seats__user__in=samples).exclude(game__seats__in=real_seats).distinct()
    )
    Report.objects.filter(Q(reporter__in=samples) | Q(accused__in=samples)).delete()
    for sample in samples:
        holdings.delete(sample)
    Game.objects.filter(lobby__in=lobbies).delete()
    Lobby.objects.filter(pk__in=[lobby.pk for lobby in lobbies]).delete()
    Tournament.objects.filter(pk__in={lobby.tournament_id for lobby in lobbies}, lobbies=None).delete()
    PlayerGroup.objects.filter(
        pk__in={lobby.group_id for lobby in lobbies}, lobbies=None, tournaments=None
    ).delete()
    return bool(samples)


def _play(players: list[User], preset: str, first_round: int, bots: tuple[str, ...] = ()) -> Lobby:
    host, *others = players
    lobby = membership.create(
        host,
        bots,
        title=_("Sample game"),
        size=len(players) + len(bots),
        turn_seconds=membership.PUBLIC_TURN_SECONDS,
        rules=asdict(replace(PRESETS[preset], first_round=first_round)),
    )
    for player in others:
        membership.join(lobby.pk, player)
    commit.change(start.start(lobby.pk, host).pk, _to_the_end)
    return lobby


def _play_in_a_group(players: list[User]) -> PlayerGroup:
    organiser, *others = players
    group = groups.create(organiser, _("Sample group"))
    organising.change(group.pk, organiser, rules=asdict(replace(PRESETS["suit-or-rank"], first_round=3)))
    for player in others:
        groups.join(group.pk, player, group.invite)
    for _game in range(GAMES_IN_THE_GROUP):
        *_same, lobby = [go_to_table(group.pk, player) for player in players]
        commit.change(start.start(lobby.pk, organiser).pk, _to_the_end)
    return group


def _play_an_event(players: list[User]) -> Tournament:
    """A public one, so that anyone can look at its standings."""
    rules = asdict(replace(PRESETS["suit-or-rank"], first_round=2))
    event = Tournament.objects.create(
        name=_("Sample event"), organiser=players[0], public=True, rules=rules, heats=2
    )
    for player in players:
        entrants.enter(event.pk, player)
    for _heat in range(event.heats):
        with editing_tournament(event.pk) as locked:
            heats.deal_next(locked, time.time())
            commit.change_each(running_games(locked).values_list("pk", flat=True), _to_the_end)
            heats.end_heat(locked, time.time())
    return event


def _to_the_end(table: Table, now: float) -> Table:
    """People play as the easy or the normal bot would, which gives the review mistakes to point out."""
    random = Random()
    while not table.is_over:
        seat = table.state.turn
        if table.players[seat].bot:
            table = turns.play_for_bot(table, now)
        else:
            level = "easy" if random.random() < 0.2 else "normal"
            action = LEVELS[level].choose(seat_view(table.state, seat), random)
            table = turns.move_and_pass_if_stuck(table, action, Move.By.PLAYER, now)
    return table
