"""The API's addresses. Each calls what the pages call, and decides nothing itself."""

import re
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, NoReturn

import msgspec
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path
from django.utils.encoding import escape_uri_path
from django.utils.translation import gettext_lazy as _
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer
from pydantic import Field

from accounts.requests import SiteRequest
from games import access
from games.engine import PRESETS, MalformedRecord
from games.engine.reader import read_move
from games.engine.state import MAX_PLAYERS
from games.errors import BadToken, Conflict, Malformed, NotFound, TooFast, lazy_format
from games.lobbies import programs
from games.lobbies.state import load_lobby_and_table
from games.models import Lobby, Program
from games.models.game import people_at
from games.models.program import token_digest
from games.narration.records import explain_malformed
from games.play import commit, handlers
from games.play.commands import Command
from games.results import ladder, ratings
from games.review.records import marked_record
from games.views.shortcuts import finished_game, limit, player_named

from . import schemas
from .entry import PREFIX
from .streams import Stream, open_streams
from .tables import table_for

STREAMS_A_PROGRAM, GAMES_A_PAGE = 3, 10
LAST_ID = 2**53
JSON_LINES = "application/x-ndjson"


class ProgramRequest(SiteRequest):
    auth: Program


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Program | None:
        if (
            program := Program.objects.allowed()
            .select_related(None)
            .filter(token_digest=token_digest(token.strip()))
            .first()
        ):
            _limit(request, "api_request", key=str(program.pk), retry_after=1)
        return program


api = NinjaAPI(title="Crazy 8", version="1", auth=Token(), openapi_url=None)


def _translate(request: HttpRequest, error: Any) -> NoReturn:
    """Turns django-ninja's refusals into the site's, which ``entry`` writes."""
    if isinstance(error, AuthenticationError):
        raise BadToken
    if isinstance(error, HttpError):
        raise Malformed("not_json", _("The request’s body is not valid JSON."))
    if isinstance(error, ValidationError):
        first = error.errors[0]
        field = ".".join(map(str, first["loc"][2:] or first["loc"][-1:]))
        raise Malformed("bad_field", f"{field}: {first['msg']}")
    raise error


for _kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(_kind, _translate)


def route(method: str, address: str, gives: Any, **options: Any) -> Callable[[Any], Any]:
    """``gives`` is the schema of the answer, or the media type of one that is not JSON."""
    responses = {200: gives} | dict.fromkeys((400, 401, 403, 404, 409, 429), schemas.Error)
    if isinstance(gives, str):
        responses[200], options["openapi_extra"] = None, {"responses": {200: {"content": {gives: {}}}}}
    return api.api_operation([method], address, response=responses, **options)


@route("GET", "stream", JSON_LINES)
def stream(request: ProgramRequest) -> StreamingHttpResponse:
    """JSON lines: a hello with the ids of the bot's tables, each Table, and a Table again at each change.

    A blank line comes after five quiet seconds. While a stream is open, hosts can add the bot.
    """
    if (
        settings.RATE_LIMITED
        and sum(one.program == request.auth for one in list(open_streams)) >= STREAMS_A_PROGRAM
    ):
        message = _("A bot can have %(limit)d streams open.")
        raise TooFast("too_many_streams", lazy_format(message, limit=STREAMS_A_PROGRAM), retry_after=5)
    # Compressing or buffering it, here or in a proxy, would hold lines back.
    headers = {"Content-Encoding": "identity", "X-Accel-Buffering": "no", "Cache-Control": "no-store"}
    return StreamingHttpResponse(Stream(request.auth).lines(), content_type=JSON_LINES, headers=headers)


@route("POST", "tables", schemas.Table)
def open_table(request: ProgramRequest, wanted: schemas.NewTable) -> HttpResponse:
    """The game starts once every seat is taken. If a person comes, they host the table and start it."""
    _limit(request, "api_table", key=str(request.auth.pk), retry_after=300)
    levels = [level for level in wanted.against if level != "open"]
    rules = replace(PRESETS[wanted.preset], first_round=wanted.first_round)
    lobby = programs.open_table(request.auth, levels, len(wanted.against) + 1, rules, wanted.turn_seconds)
    return _table(request, lobby.slug)


@route("POST", "tables/join", schemas.Table)
def join_table(request: ProgramRequest, invitation: schemas.Invitation) -> HttpResponse:
    """Take a seat at a private table that has not started."""
    _limit(request, "table_code")
    if not (lobby := Lobby.objects.filter(code=re.sub("[^0-9A-Z]", "", invitation.code.upper())).first()):
        raise NotFound("no_code", _("Nothing has that code. Check it, or ask for a new one if it is old."))
    programs.join(lobby.pk, request.auth)
    return _table(request, lobby.slug)


@route("GET", "tables/{table}", schemas.Table)
def read_table(request: ProgramRequest, table: str) -> HttpResponse:
    """For a program that asks again and again instead of reading the stream."""
    return _table(request, _own_lobby(request, table).slug)


@route("POST", "tables/{table}/moves", schemas.Table)
def move(request: ProgramRequest, table: str, answer: schemas.Answer) -> HttpResponse:
    """Sent twice, it is played once: the second gets 409, with the code old_position."""
    if not (seat := request.auth.seats.filter(game__lobby__slug=table).values_list("game").first()):
        _own_lobby(request, table)
        raise Conflict("not_started", _("The game has not started."))
    try:
        action = read_move(answer.model_dump(exclude_none=True) | {"seat": 0}, MAX_PLAYERS, "move")
    except MalformedRecord as error:
        raise Malformed("bad_field", explain_malformed(error)) from None
    command = Command(action.do, answer.position, action.cards, action.suit, action.announce, action.target)
    after = commit.change(seat[0], partial(handlers.apply_program_command, request.auth.pk, command))
    return (
        _json(table_for(request.auth.pk, table, after, after.revision - 1))
        if after
        else _table(request, table)
    )


@route("POST", "tables/{table}/leave", schemas.Table)
def leave_table(request: ProgramRequest, table: str) -> HttpResponse:
    """Once the game has begun, a built-in bot plays on, and there is no coming back."""
    programs.leave(_own_lobby(request, table).pk, request.auth)
    return _table(request, table)


@route("GET", "games/{table}", dict[str, Any], auth=None)
def record(request: SiteRequest, table: str) -> HttpResponse:
    """The crazy8/1 record of a finished game that is public, shared by link, or among bots."""
    _limit(request, "api_public")
    return _json(marked_record(finished_game(request, table)[0]))


@route("GET", "players/{name}/games", JSON_LINES, auth=None)
def games_of_player(
    request: SiteRequest, name: str, before: Annotated[int, Field(gt=0, le=LAST_ID)] = LAST_ID
) -> HttpResponse:
    """JSON lines, newest first: the id, ended_at and record of each finished public game.

    A page holds ten. Its Link header gives the next, if there is one.
    """
    _limit(request, "api_public")
    player = player_named(name)
    shown = player.seats.filter(access.seats_shown_on_profile(request.user, player), game__lt=before)
    seats = shown.exclude(place=None).select_related("game__lobby").order_by("-game")
    games = [seat.game for seat in seats[: GAMES_A_PAGE + 1]]
    page = games[:GAMES_A_PAGE]
    lines = [{"id": one.lobby.slug, "ended_at": one.ended_at, "record": marked_record(one)} for one in page]
    link = (
        {"Link": f'<{escape_uri_path(request.path)}?before={page[-1].pk}>; rel="next"'}
        if games != page
        else {}
    )
    return HttpResponse(msgspec.json.Encoder().encode_lines(lines), content_type=JSON_LINES, headers=link)


@route("GET", "leaderboard", schemas.Leaderboard, auth=None)
def leaderboard(request: SiteRequest) -> HttpResponse:
    """The best fifty people, and the ladder of bots."""
    _limit(request, "api_public")
    people = [
        ladder.Rung(one.user.username, one.rating, one.rated_games, one.is_provisional)
        for one in ratings.leaders()
    ]
    return _json(
        {"people": [one._asdict() for one in people], "bots": [one._asdict() for one in ladder.rungs()]}
    )


@api.get("openapi.json", auth=None, include_in_schema=False)
def schema(request: HttpRequest) -> dict[str, Any]:
    return api.get_openapi_schema(path_prefix=PREFIX)


def _limit(request: HttpRequest, action: str, **details: Any) -> None:
    counted = copy(request)
    counted.method = "POST"  # allauth would let any number of GETs through
    limit(counted, action, **details)


def _own_lobby(request: ProgramRequest, slug: str) -> Lobby:
    lobby = Lobby.objects.filter(slug=slug).first()
    if not (lobby and people_at(lobby).filter(program=request.auth).exists()):
        raise NotFound("not_seated", _("You do not have a seat at this table."))
    return lobby


def _table(request: ProgramRequest, slug: str) -> HttpResponse:
    state, table = load_lobby_and_table(slug)
    return _json(table_for(request.auth.pk, slug, table or state))


def _json(data: object) -> HttpResponse:
    return HttpResponse(
        msgspec.json.encode(data), content_type="application/json", headers={"Cache-Control": "no-store"}
    )


urlpatterns = [path(PREFIX[1:], api.urls)]
