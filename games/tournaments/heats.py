"""The steps of an event that is being edited: dealing a heat, ending its games, pausing, and finishing."""

from collections import Counter
from functools import partial
from random import SystemRandom

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.models import Block, Notice, User
from accounts.names import BOT_NAMES
from accounts.presence import awaited_since
from games import scheduling
from games.engine.state import MIN_PLAYERS
from games.lobbies import presence
from games.models import Entry, Game, Lobby, Move, Seat, Tournament
from games.people import notices
from games.play import clocks, commit, turns
from games.play.opening import Entrant, open_game
from games.play.table import Table

from . import seating, standings
from .editing import running_games

BOT_LEVEL = "normal"
BLOCK_WEIGHT = 10  # two people of whom one has blocked the other are kept apart before any repeat is avoided
LEFT_TOGETHER_WITHIN = 60  # seconds
SCHEDULE = ("name", "organiser_id", "heats", "game_seconds", "weekly", "language", *Tournament.TABLE_OPTIONS)


def deal_next(tournament: Tournament, now: float) -> None:
    """Seat every entrant, here or not, by standing. Those who are level, as all are at first, come at random.

    Among those, any who have been away too long come last, so that people who came play each other.
    """
    playing = [entry for entry in tournament.entries.select_related("user") if entry.is_playing]
    results = standings.results_of(tournament)
    ranked, gone_since = {one.entry.pk: one.rank for one in standings.rank(playing, results)}, awaited_since()
    ranks = {
        entry.pk: (ranked.get(entry.pk, len(playing)), entry.user.last_seen < gone_since)
        for entry in playing
        if entry.user
    }
    entries = {entry.pk: entry for entry in SystemRandom().sample(playing, len(playing))}
    meetings = standings.meetings_in(results) + _blocks_among(playing)
    if not tournament.heat:
        tournament.reminded = True  # it may have been started early
        scheduling.withdraw_notices(tournament)
    tournament.status, tournament.heat = Tournament.Status.PLAYING, tournament.heat + 1
    options = {name: getattr(tournament, name) for name in Tournament.TABLE_OPTIONS}
    for table in seating.seat(sorted(entries, key=ranks.__getitem__), meetings):
        people = [Entrant(entries[pk].user, entry_id=pk, alias=entries[pk].name) for pk in table]
        bots = [
            Entrant(bot=BOT_LEVEL, bot_name=name) for name in BOT_NAMES[: max(0, MIN_PLAYERS - len(people))]
        ]
        lobby = Lobby(tournament=tournament, heat=tournament.heat, size=MIN_PLAYERS, **options)
        game = open_game([*people, *bots], lobby, kind=Game.Kind.EVENT)
        presence.call_to_table(game, {one.user.pk: one.user.last_seen for one in people if one.user})
    tournament.deadline, tournament.checked_at = now + tournament.game_seconds, now


def _blocks_among(entries: list[Entry]) -> seating.Meetings:
    entry_of = {entry.user_id: entry.pk for entry in entries}
    blocks = Block.objects.filter(blocker__in=list(entry_of), blocked__in=list(entry_of))
    return Counter(
        {frozenset((entry_of[b.blocker_id], entry_of[b.blocked_id])): BLOCK_WEIGHT for b in blocks}
    )


def end_game(game_id: int, staller: int | None = None) -> None:
    """With the places as they stand. Whoever is away has left, and so has the seat that stalled."""

    def end(table: Table, _now: float) -> Table:
        if table.is_over:
            return table
        together = _left_together(table)
        for seat, player in enumerate(table.players):
            if seat in together and seat != staller:
                table = table.with_player(seat, stand_in=False)
            elif seat == staller or (player.away and table.status is not Game.Status.PAUSED):
                table = turns.stand_in(table, seat)
        return table._replace(status=Game.Status.TIME_UP)

    commit.change(game_id, end)


def _left_together(table: Table) -> set[int]:
    """The last seats of a deserted table, if several went at once: the room put its phones away."""
    people = {seat: player.away_since for seat, player in enumerate(table.players) if player.user_id}
    if not all(people.values()):
        return set()
    last = {seat for seat, since in people.items() if since > max(people.values()) - LEFT_TOGETHER_WITHIN}
    return last if len(last) > 1 else set()


def count_down(tournament: Tournament, now: float) -> None:
    """To the next heat."""
    tournament.status, tournament.checked_at = Tournament.Status.BREAK, now
    tournament.deadline = now + settings.BREAK_BETWEEN_HEATS


def end_heat(tournament: Tournament, now: float) -> None:
    if tournament.heat >= tournament.heats:
        finish(tournament)
    else:
        _end_games(tournament)
        _sit_out_those_who_missed(tournament)
        count_down(tournament, now)


def _sit_out_those_who_missed(tournament: Tournament) -> None:
    """Someone has missed the heat if a bot finished their game, and they made no move in it."""
    own_moves = Move.objects.filter(game=OuterRef("game"), seat=OuterRef("index"), by=Move.By.PLAYER)
    seats = Seat.objects.filter(game__lobby__tournament=tournament, game__lobby__heat=tournament.heat)
    missed = seats.filter(~Exists(own_moves), stand_in=True, entry__withdrawn=False).exclude(user=None)
    user_ids = list(missed.values_list("user", flat=True))
    tournament.entries.filter(user__in=user_ids).update(withdrawn=True)
    notices.tell_each(
        user_ids, Notice.Kind.MISSED_HEAT, tournament.get_absolute_url(), subject=str(tournament)
    )


def finish(tournament: Tournament, by: User | None = None) -> None:
    """Games in progress count as they stand. A weekly event schedules its next."""
    _end_games(tournament)
    tournament.status, tournament.ended_at, tournament.paused_at = (
        Tournament.Status.FINISHED,
        timezone.now(),
        None,
    )
    notices.withdraw(kind=Notice.Kind.MISSED_HEAT, path=tournament.get_absolute_url())
    if tournament.is_cancelled:
        scheduling.announce_change(tournament, Notice.Kind.CANCELLED, by)
    if tournament.weekly and tournament.starts_at:
        Tournament.objects.create(
            starts_at=tournament.next_weekly_start(), **{name: getattr(tournament, name) for name in SCHEDULE}
        )
        tournament.weekly = False


def _end_games(tournament: Tournament) -> None:
    for game_id in running_games(tournament).order_by("pk").values_list("pk", flat=True):
        end_game(game_id)


def set_paused(tournament: Tournament, paused: bool, now: float) -> None:
    if paused == (tournament.paused_at is not None):
        return
    if tournament.paused_at:
        tournament.deadline += now - tournament.paused_at
    tournament.paused_at = now if paused else None
    for game_id in running_games(tournament).order_by("pk").values_list("pk", flat=True):
        commit.change(game_id, partial(_set_paused, paused))


def _set_paused(paused: bool, table: Table, now: float) -> Table:
    status = Game.Status.PAUSED if paused else Game.Status.PLAYING
    return table if table.is_over else clocks.with_fresh_clock(table, now)._replace(status=status)
