"""Lobbies, games, moves and chat. Nothing here shows a hand, a running game's seed or a way into a table."""

from datetime import UTC, datetime
from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from games import access
from games.models import AuditEntry, ChatMessage, Game, Lobby, Move, Seat
from games.moderation import actions

from .base import ReadOnlyAdmin, action_with_reason, named

ModeratorAction = AuditEntry.Action
SEARCH_HELP = _("Search by a player’s name, or a table’s identifier or title.")


def _lobbies_matching(term: str) -> QuerySet[Lobby]:
    term = term.strip()
    seated = Seat.objects.filter(named("user", term)).values("game")
    return Lobby.objects.filter(
        Q(slug=term) | Q(title__icontains=term) | named("host", term) | Q(pk__in=seated)
    )


class TableSearch(ReadOnlyAdmin):
    search_fields = ["pk"]  # only to show the box
    search_help_text = SEARCH_HELP
    lobby_field = "pk"

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if search_term.strip():
            queryset = queryset.filter(
                **{f"{self.lobby_field}__in": _lobbies_matching(search_term).values("pk")}
            )
        return queryset, False


@admin.register(Lobby)
class LobbyAdmin(TableSearch):
    list_display = ["__str__", "host", "status", "public", "size", "created_at"]
    list_filter = ["status", "public"]
    list_select_related = ["host"]
    fields = ["title", "host", "status", "public", "size", "rules", "turn_seconds", "phrases_only"]
    actions = [
        action_with_reason(actions.close_lobby, ModeratorAction.CLOSE_LOBBY.label),
        action_with_reason(actions.reset_title, ModeratorAction.RESET_TITLE.label),
    ]


class SeatInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Seat
    fields = ["index", "user", "bot", "stand_in", "place", "rating"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True


@admin.register(Game)
class GameAdmin(TableSearch):
    list_display = ["__str__", "players", "status", "move_count", "rated", "started_at", "links"]
    list_filter = ["status"]
    fields = [
        "lobby",
        "status",
        "rules",
        "format",
        "move_count",
        "rated",
        "started_at",
        "ended_at",
        "revealed_seed",
        "links",
    ]
    inlines = [SeatInline]
    actions = [action_with_reason(actions.end_game, ModeratorAction.END_GAME.label)]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        seats = Prefetch("seats", Seat.objects.select_related("user"))
        games = super().get_queryset(request).filter(access.games_in_admin())
        return games.select_related("lobby").defer("snapshot").prefetch_related(seats)

    @admin.display(description=_("players"))
    def players(self, game: Game) -> str:
        return ", ".join(map(str, game.seats.all()))

    @admin.display(description=_("seed"))
    def revealed_seed(self, game: Game) -> Any:
        return game.seed if game.is_over else _("Hidden until the game is over")

    @admin.display(description=_("see"))
    def links(self, game: Game) -> str:
        return format_html(
            '<a href="{}">{}</a> · <a href="{}?game={}">{}</a>',
            reverse("log", args=[game.lobby.slug])
            if access.may_be_told_address(game)
            else reverse("log_for_moderators", args=[game.pk]),
            _("Move log"),
            reverse("admin:games_move_changelist"),
            game.pk,
            _("Rows"),
        )


@admin.register(Move)
class MoveAdmin(TableSearch):
    list_display = ["game", "sequence", "seat", "verb", "cards", "suit", "announce", "target", "by", "time"]
    exclude = ["at"]
    readonly_fields = ["time"]
    lookups = ("game",)
    lobby_field = "game"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Move]:
        # Prefetched, since a join would let the database walk the games instead of the newest moves.
        games = Prefetch("game", Game.objects.select_related("lobby").defer("snapshot"))
        shown = Exists(Game.objects.filter(access.games_in_admin(), pk=OuterRef("game")))
        return super().get_queryset(request).filter(shown).prefetch_related(games)

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return []

    @admin.display(description=_("date"))
    def time(self, move: Move) -> datetime:
        return datetime.fromtimestamp(move.at, UTC)


@admin.register(ChatMessage)
class ChatMessageAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "author", "lobby", "hidden", "created_at"]
    list_select_related = ["author", "lobby"]
    search_fields = ["text", "author__username", "=lobby__slug"]
    person_field = "author"
    fields = ["author", "text", "phrase", "lobby", "hidden", "created_at"]
    actions = [action_with_reason(actions.hide_message, ModeratorAction.HIDE.label)]
