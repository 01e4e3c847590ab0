from .block import Block
from .blocked_word import BlockedWord
from .invitation import Invitation
from .sanction import Notice, Sanction
from .user import User

__all__ = ["Block", "BlockedWord", "Invitation", "Notice", "Sanction", "User"]
