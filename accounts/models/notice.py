from datetime import timedelta

from django.db import models
from django.utils import timezone

from .sanction import Sanction
from .user import User


class Notice(models.Model):
    """Something that a user has to be told. It is shown on every page until dismissed.

    A few kinds are also pushed to the devices of someone who has no page open.
    """

    class Kind(models.TextChoices):
        SANCTIONED = "sanctioned"
        LIFTED = "lifted"
        REPORT_HANDLED = "report_handled"
        MESSAGE_HIDDEN = "message_hidden"
        TITLE_RESET = "title_reset"
        REMOVED = "removed"  # from a lobby, a group or an event
        LET_BACK_IN = "let_back_in"
        SEAT_FREED = "seat_freed"  # at a public table or event, after a long absence
        GAME_STARTED = "game_started"  # and they are not at its table
        YOUR_TURN = "your_turn"  # and the others are waiting
        GAME_WANTED = "game_wanted"  # someone has opened a public table
        PLAYER_CAME = "player_came"  # to the public table that they left to play bots
        DEALT_WITHOUT = "dealt_without"  # that table has started before they came back
        MISSED_HEAT = "missed_heat"  # so they sit out the next
        EVENT_MOVED = "event_moved"
        CANCELLED = "cancelled"  # an event
        EVENT_SOON = "event_soon"
        NIGHT_PLANNED = "night_planned"  # a group's game night
        NIGHT_MOVED = "night_moved"
        NIGHT_CANCELLED = "night_off"
        NIGHT_SOON = "night_soon"
        GAME_NOTED = "game_noted"  # played with real cards
        NOTED_GAME_UNDONE = "noted_undone"
        TABLE_OPENED = "table_opened"  # in one of their groups
        ASKS_TO_JOIN = "asks_to_join"  # someone has scanned a display's QR code
        DEVICE_ADDED = "device_added"  # to their own
        NEW_DEVICE = "new_device"  # someone asks them to vouch
        VOUCHED_FOR = "vouched_for"  # someone else's place has moved to a new device
        PLACE_MOVED = "place_moved"  # their own has
        TAKEN_BACK = "taken_back"  # the old device has undone that
        NOW_ORGANISER = "now_organiser"
        DISPLAY_ADDED = "display_added"
        GROUP_RESET = "group_reset"  # a moderator removed the name that they gave a group or an event

    # These lose their point within the hour.
    PASSING = (
        Kind.TABLE_OPENED,
        Kind.ASKS_TO_JOIN,
        Kind.DISPLAY_ADDED,
        Kind.LET_BACK_IN,
        Kind.YOUR_TURN,
        Kind.GAME_WANTED,
        Kind.PLAYER_CAME,
        Kind.DEALT_WITHOUT,
        Kind.EVENT_SOON,
        Kind.NIGHT_SOON,
    )
    CALLS_TO_A_GAME = (Kind.GAME_STARTED, Kind.YOUR_TURN)  # their arrival or its end takes these back
    CALLS_TO_A_TABLE = (*CALLS_TO_A_GAME, Kind.TABLE_OPENED, Kind.GAME_WANTED, Kind.PLAYER_CAME)

    # Only these are pushed, each for so long. One that names a moment lasts until then.
    PUSHED_FOR = {
        Kind.TABLE_OPENED: timedelta(minutes=30),
        **dict.fromkeys((*CALLS_TO_A_GAME, Kind.NEW_DEVICE), timedelta(minutes=10)),
        **dict.fromkeys((Kind.GAME_WANTED, Kind.PLAYER_CAME), timedelta(minutes=3)),
        **dict.fromkeys((Kind.EVENT_MOVED, Kind.CANCELLED, Kind.EVENT_SOON), timedelta(days=1)),
        **dict.fromkeys((Kind.NIGHT_MOVED, Kind.NIGHT_CANCELLED, Kind.NIGHT_SOON), timedelta(days=1)),
    }

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=14, choices=Kind)
    sanction = models.ForeignKey(Sanction, models.CASCADE, null=True, blank=True, related_name="+")
    reason = models.TextField(blank=True)  # a moderator's
    path = models.CharField(max_length=100, blank=True)  # of what it is about
    subject = models.CharField(max_length=40, blank=True)  # the name of that group or person
    by = models.CharField(max_length=64, blank=True)  # the names of those who did it
    moment = models.DateTimeField(null=True, blank=True)  # the start of an event or a game night
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.kind
