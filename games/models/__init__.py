from .analysis import StoredAnalysis
from .audit import AuditEntry
from .career import Career
from .chat import ChatMessage
from .daily import DailyDeal, DailyTry
from .game import Game, Seat
from .lobby import Lobby, Member
from .move import Move
from .report import Report
from .seat_link import SeatClaim, SeatLink
from .uptime import Uptime

__all__ = [
    "AuditEntry",
    "Career",
    "ChatMessage",
    "DailyDeal",
    "DailyTry",
    "Game",
    "Lobby",
    "Member",
    "Move",
    "Report",
    "Seat",
    "SeatClaim",
    "SeatLink",
    "StoredAnalysis",
    "Uptime",
]
