from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError

from games.errors import DATABASE_TROUBLE


class SessionStore(db.SessionStore):  # the class's name is part of every session's signature
    def save(self, must_create: bool = False) -> None:
        """Django takes any failure to save for a logout in another tab, and blames the request with a 400."""
        try:
            super().save(must_create)
        except UpdateError as error:
            if isinstance(cause := error.__context__, DATABASE_TROUBLE):
                raise cause from cause.__cause__
            raise
