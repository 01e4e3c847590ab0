import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def kept_secret_key(path: Path) -> str:
    """Read the key, making it first if need be. Processes that start together agree on one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()
