from .analysis import StoredAnalysis
from .audit import AuditEntry
from .career import Career
from .chat import ChatMessage
from .claim import Claim
from .daily import DailyDeal, DailyTry
from .display import Display, JoinRequest
from .game import Game, Seat
from .group import GroupMember, PlayerGroup, Season
from .lobby import Lobby, Member
from .move import Move
from .night import GameNight, NightAnswer
from .noted_game import NotedGame, NotedPlace
from .program import Program
from .push import Push
from .removal import Removal
from .report import Report
from .tournament import Entry, Tournament
from .uptime import Uptime

__all__ = [
    "AuditEntry",
    "Career",
    "ChatMessage",
    "Claim",
    "DailyDeal",
    "DailyTry",
    "Display",
    "Entry",
    "Game",
    "GameNight",
    "GroupMember",
    "JoinRequest",
    "Lobby",
    "Member",
    "Move",
    "NightAnswer",
    "NotedGame",
    "NotedPlace",
    "PlayerGroup",
    "Program",
    "Push",
    "Removal",
    "Report",
    "Season",
    "Seat",
    "StoredAnalysis",
    "Tournament",
    "Uptime",
]
