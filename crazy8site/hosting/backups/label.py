"""What a backup holds beside the database. Those of releases 1.0.0 and 1.1.0 have no label."""

from typing import NamedTuple

FOUNDING = "SELECT min(applied) FROM django_migrations"


class Label(NamedTuple):
    founded: str  # when the database's first table was made, which tells one site from another
    secret_key: str  # empty if the command that made the backup did not have it

    def supersedes(self, earlier: "Label") -> bool:
        """Whether both backups are of one site, and replacing the earlier one loses no key."""
        return self.founded == earlier.founded and earlier.secret_key in ("", self.secret_key)
