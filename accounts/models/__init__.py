from .block import Block
from .blocked_word import BlockedWord
from .device import Device
from .invitation import Invitation
from .sanction import Notice, Sanction
from .user import User

__all__ = ["Block", "BlockedWord", "Device", "Invitation", "Notice", "Sanction", "User"]
