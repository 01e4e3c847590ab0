from .analysis import StoredAnalysis
from .audit import AuditEntry
from .career import Career
from .chat import ChatMessage
from .daily import DailyDeal, DailyTry
from .display import Display, JoinRequest
from .game import Game, Seat
from .group import DeviceRequest, GroupMember, PlayerGroup, Season
from .lobby import Lobby, Member
from .move import Move
from .report import Report
from .seat_link import SeatClaim, SeatLink
from .tournament import Entry, Tournament
from .uptime import Uptime

__all__ = [
    "AuditEntry",
    "Career",
    "ChatMessage",
    "DailyDeal",
    "DailyTry",
    "DeviceRequest",
    "Display",
    "Entry",
    "Game",
    "GroupMember",
    "JoinRequest",
    "Lobby",
    "Member",
    "Move",
    "PlayerGroup",
    "Report",
    "Season",
    "Seat",
    "SeatClaim",
    "SeatLink",
    "StoredAnalysis",
    "Tournament",
    "Uptime",
]
