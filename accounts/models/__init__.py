from .block import Block
from .blocked_word import BlockedWord
from .device import Device, PushSubscription
from .invitation import Invitation
from .notice import Notice
from .sanction import Sanction
from .user import User

__all__ = ["Block", "BlockedWord", "Device", "Invitation", "Notice", "PushSubscription", "Sanction", "User"]
