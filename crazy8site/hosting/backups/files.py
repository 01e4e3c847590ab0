"""Private drafts, and putting one in place so that a crash leaves either the old file or the new one."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH_PREFIX = ".crazy8-"
STALE_AFTER = 24 * 3600


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """It also clears away any that a killed process left there, since they hold people's data."""
    for stale in folder.glob(f"{SCRATCH_PREFIX}*/"):
        with suppress(OSError):
            if time.time() - stale.stat().st_mtime > STALE_AFTER:
                shutil.rmtree(stale)
    with tempfile.TemporaryDirectory(dir=folder, prefix=SCRATCH_PREFIX) as scratch:
        yield Path(scratch)


def is_there(file: Path) -> bool:
    """False in a folder that may not be read, which the command then explains. ``Path.exists`` raises."""
    return os.access(file, os.F_OK)


def put_in_place(draft: Path, file: Path) -> None:
    draft.chmod(0o600)  # it holds the secret key, or every hand and every session
    with draft.open("rb") as content:
        os.fsync(content.fileno())
    draft.replace(file)


def write_privately(file: Path, text: str) -> None:
    with scratch_in(file.parent) as scratch:
        (scratch / "draft").write_text(text, encoding="utf-8")
        put_in_place(scratch / "draft", file)
