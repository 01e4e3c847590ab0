"""The regions of a finished game: its podium, and the way to the next one."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from games import access
from games.access import Viewer
from games.lobbies.bot_games import level_earned
from games.lobbies.rematch import rematch_deal
from games.lobbies.state import LobbyState
from games.models import Game, Lobby
from games.narration.duration import estimated_minutes
from games.play.table import Table

from .looks import Look, looks_of
from .region import Region, region


class Standing(NamedTuple):
    place: int
    name: str
    look: Look
    is_me: bool
    round: int  # 0 for the winner
    cards: int
    stand_in: bool  # a bot finished the game for them
    is_program: bool


def result_region(table: Table, seat: int | None, slug: str) -> Region:
    state, looks = table.state, looks_of(table.players)
    is_first_game = seat is not None and table.players[seat].learning and table.kind is Game.Kind.REGULAR
    standings = [
        Standing(
            place,
            player.name,
            looks[s],
            s == seat,
            state.rounds[s],
            len(state.hands[s]),
            player.stand_in,
            player.program_id is not None,
        )
        for s, (player, place) in enumerate(zip(table.players, table.places, strict=True))
    ]
    return region(
        "result",
        slug="" if is_first_game else slug,  # which leads to the coach, the review and the proof
        my_place=table.places[seat] if seat is not None and is_first_game else 0,
        ending=_("You ended the game") if _ended_alone(table, seat) else table.status.label,
        won=state.winner is not None,
        has_podium=state.winner is not None or table.status is Game.Status.TIME_UP,
        standings=tuple(sorted(standings, key=lambda standing: standing.place)),
    )


def event_url(viewer: Viewer, lobby_state: LobbyState) -> str:
    """Empty for someone who may watch the table but was not invited to its event, such as a moderator."""
    tournament = lobby_state.lobby.tournament
    is_invited = viewer.user_id in lobby_state.entrants | lobby_state.group_members
    return tournament.get_absolute_url() if tournament and (tournament.public or is_invited) else ""


def _ended_alone(table: Table, seat: int | None) -> bool:
    return table.status is Game.Status.AGREED and table.against_bots_alone and seat is not None


def rematch_region(viewer: Viewer, lobby_state: LobbyState, table: Table) -> Region:
    lobby, answers = lobby_state.lobby, lobby_state.rematch_answers
    if lobby.tournament:
        return region(
            "next_in_event", url=event_url(viewer, lobby_state), goes_on=not lobby.tournament.is_over
        )
    if table.kind is not Game.Kind.REGULAR:
        return region("next_alone", slug=lobby.slug, kind=table.kind, minutes=lobby.expected_minutes)
    if not access.may_see_lobby(viewer, lobby_state):
        return region("rematch", slug=lobby.slug, my_answer="removed")
    if lobby.rematch and lobby.rematch.status != Lobby.Status.CLOSED:
        return region(
            "rematch",
            slug=lobby.slug,
            rematch_url=lobby.rematch.get_absolute_url(),
            started=lobby.rematch.status == Lobby.Status.STARTED,
            answers=answers,
            my_answer=next((one.answer for one in answers if one.user_id == viewer.user_id), "removed"),
        )
    rules, seats = table.state.rules, len(table.players)
    levels = [player.bot for player in table.players if player.bot]
    level = "easy" if levels.count("easy") == seats - 1 else "normal"
    starts_at_once = sum(bool(player.level) for player in table.players) == seats - 1 and not lobby.group_id
    return region(
        "rematch",
        slug=lobby.slug,
        deal=rematch_deal(lobby) if starts_at_once else None,
        minutes=estimated_minutes(rules, seats, len(levels), level),
        next_level=level_earned(table, viewer.user_id) if starts_at_once else None,
        next_minutes=estimated_minutes(rules, seats, len(levels)),
    )
