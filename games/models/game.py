from collections.abc import Sequence
from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.models.user import NAME_LENGTH
from accounts.names import distinct_names
from games.engine import HouseRules
from games.engine.record import FORMAT

from .lobby import Lobby, Member
from .program import LABEL_LENGTH, Program


class Game(models.Model):
    """The seed, the rules and the moves are the truth. ``snapshot`` only saves replaying them."""

    class Status(models.TextChoices):
        PLAYING = "playing", _("In progress")
        PAUSED = "paused", _("Paused")
        IDLE = "idle", _("Waiting for its players")
        WON = "won", _("Finished")
        AGREED = "agreed", _("Ended by agreement")
        TIME_UP = "time_up", _("Time is up")
        ABANDONED = "abandoned", _("Abandoned")
        UNFINISHED = "unfinished", _("Closed at the move limit")
        STOPPED = "stopped", _("Ended by a moderator")

    class Pace(models.TextChoices):
        """How long bots pause before a move. ``settings.BOT_PAUSES`` gives the seconds."""

        SLOW = "slow", _("Slow")
        NORMAL = "normal", _("Normal")
        FAST = "fast", _("Fast")
        INSTANT = "instant", _("Instant")

    class Kind(models.TextChoices):
        """The last three are played alone, on a seed that others may know, so they are kept private."""

        REGULAR = "regular", _("Game")
        EVENT = "event", _("Event")
        BOTS = "bots", _("Among bots")  # opened by a program, with no person at the table
        DAILY = "daily", _("Daily deal")
        EXPERT = "expert", _("The expert’s game")  # of a daily deal
        PRACTICE = "practice", _("Practice")

    WITH_OTHERS = (Kind.REGULAR, Kind.EVENT, Kind.BOTS)
    ALONE = (Kind.DAILY, Kind.EXPERT, Kind.PRACTICE)
    RUNNING = (Status.PLAYING, Status.PAUSED, Status.IDLE)
    COUNTED = (Status.WON, Status.AGREED, Status.TIME_UP)  # the endings that count among a player's games

    lobby = models.OneToOneField(Lobby, models.PROTECT, primary_key=True, verbose_name=_("lobby"))
    format = models.CharField(_("record format"), max_length=16, default=FORMAT)
    seed = models.TextField(_("seed"))
    rules = models.JSONField(_("house rules"))
    kind = models.CharField(_("kind"), max_length=8, choices=Kind, default=Kind.REGULAR)
    rated = models.BooleanField(_("rated"), default=False)
    shared = models.BooleanField(_("shared by link"), default=False)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PLAYING)
    pace = models.CharField(max_length=7, choices=Pace, default=Pace.NORMAL)
    revision = models.PositiveIntegerField(default=0)
    move_count = models.PositiveIntegerField(_("moves"), default=0)
    snapshot = models.TextField(blank=True)
    due_at = models.FloatField(null=True)  # Unix time of the next timeout, bot move or closing
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    ended_at = models.DateTimeField(_("ended"), null=True)

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")
        indexes = [
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="game_due"),
            models.Index(fields=["status", "lobby"], name="game_by_status"),
        ]

    def __str__(self) -> str:
        return str(self.lobby)

    def get_absolute_url(self) -> str:
        return self.lobby.get_absolute_url()

    @property
    def is_over(self) -> bool:
        return self.status not in self.RUNNING

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules(**self.rules)


class SeatQuerySet(models.QuerySet["Seat"]):
    def counted(self) -> Self:
        """Those that count among a player's games."""
        games = Game.objects.filter(status__in=Game.COUNTED).exclude(kind=Game.Kind.PRACTICE)
        # Given a join, SQLite would start from every finished game on the site.
        return self.filter(models.Exists(games.filter(pk=models.OuterRef("game"))))

    def totals_by(self, field: str) -> dict[Any, tuple[int, int]]:
        """The games and the wins among those that count, for each value of the field."""
        rows = self.counted().order_by().values_list(field)
        totals = rows.annotate(games=models.Count("pk"), wins=models.Count("pk", filter=models.Q(won=True)))
        return {value: (games, wins) for value, games, wins in totals}


class Seat(models.Model):
    """A seat with neither user nor bot belonged to someone who has deleted their account."""

    class Unscored(models.TextChoices):
        UNFINISHED = "unfinished", _("the game was not finished")
        TOO_SHORT = "too_short", _("the game had hardly begun")
        ALONE = "alone", _("nobody else played")
        ABSENT = "absent", _("no turn was played")
        LEFT = "left", _("a bot finished the game")
        MOSTLY_A_BOT = "mostly_bot", _("a bot played most of the game")

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    index = models.PositiveSmallIntegerField(_("seat"))
    user = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="seats", db_index=False, verbose_name=_("player")
    )
    bot = models.CharField(_("bot"), max_length=6, blank=True)  # its level
    bot_name = models.CharField(max_length=LABEL_LENGTH, blank=True)
    program = models.ForeignKey(Program, models.SET_NULL, null=True, related_name="seats", db_index=False)
    entry = models.ForeignKey("Entry", models.SET_NULL, null=True, related_name="seats")  # in an event
    alias = models.CharField(max_length=NAME_LENGTH, blank=True)  # that entry's name, in place of the user's
    contribution = models.CharField(max_length=32, blank=True)
    shared_device = models.CharField(max_length=16, blank=True)  # the same for two who share one
    ranked = models.BooleanField(default=False)  # dealt to a signed-up player
    learning = models.BooleanField(default=False)  # dealt to someone who had never finished a game
    stand_in = models.BooleanField(_("a bot stands in"), default=False)
    timeouts = models.PositiveSmallIntegerField(default=0)  # in a row
    wants_to_end = models.BooleanField(default=False)
    joined_at = models.DateTimeField(null=True)  # when a latecomer took it from a bot
    seen_at = models.DateTimeField(default=timezone.now)  # when its player last had the table open
    away_since = models.FloatField(default=0)  # as Unix time, once that is a while ago; 0 while they are here
    declined_rematch = models.BooleanField(default=False)
    place = models.PositiveSmallIntegerField(_("place"), null=True)  # None until the game is over
    # What the game was worth to this seat: see ``results/worth.py``.
    points = models.FloatField(default=0)
    won = models.BooleanField(default=False)
    unscored = models.CharField(max_length=10, choices=Unscored, blank=True)
    rating = models.IntegerField(_("rating"), null=True)
    rating_change = models.IntegerField(null=True)
    # For a group's records. They are read from the log when one of its games ends.
    biggest_penalty = models.PositiveSmallIntegerField(default=0)  # the most cards dealt to a rival at once
    comeback = models.PositiveSmallIntegerField(default=0)  # the most rounds that the winner was behind

    objects = SeatQuerySet.as_manager()

    class Meta:
        verbose_name = _("seat")
        verbose_name_plural = _("seats")
        ordering = ["index"]
        constraints = [
            models.UniqueConstraint(fields=["game", "index"], name="one_player_a_seat"),
            models.UniqueConstraint(fields=["user", "game"], name="one_seat_a_player"),
        ]
        indexes = [
            models.Index(
                fields=["seen_at"],
                condition=models.Q(place=None, user__isnull=False, away_since=0),
                name="seat_not_away",
            ),
            models.Index(fields=["user", "game"], condition=models.Q(place=None), name="seat_in_play"),
            models.Index(
                fields=["program", "place"], condition=models.Q(program__isnull=False), name="seat_of_program"
            ),
            models.Index(
                fields=["user", "game"], condition=models.Q(rating__isnull=False), name="seat_rated"
            ),
        ]

    def __str__(self) -> str:
        return str(self.alias or self.user or self.bot_name or gettext("Anonymous"))


def names_of(places: Sequence[Seat | Member]) -> list[str]:
    """The name to show for each place at one table, or nothing for a deleted account."""
    names = distinct_names(place.user for place in places)
    return [
        getattr(place, "alias", "") or names[place.user_id] if place.user_id else place.bot_name
        for place in places
    ]


def people_at(lobby: Lobby) -> models.QuerySet[Member] | models.QuerySet[Seat]:
    """A lobby's members while it is open, and its game's seats afterwards."""
    if lobby.status == Lobby.Status.OPEN:
        return Member.objects.filter(lobby=lobby)
    return Seat.objects.filter(game_id=lobby.pk)
