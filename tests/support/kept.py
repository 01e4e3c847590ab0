"""Things that are slow to make, kept in .pytest_cache for every worker and for later runs."""

import fcntl
import shutil
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHELF = ROOT / ".pytest_cache" / "kept"
LIBRARIES = ("django", "django-allauth", "django-htmx", "servestatic")


def kept_folder(name, sources, fill):
    """A folder that ``fill(folder)`` has filled. It is made again when a library or a source changes.

    ``sources`` are glob patterns, from the top of the project.
    """
    files = sorted(file for pattern in sources for file in ROOT.glob(pattern) if file.is_file())
    key = sha256(repr([version(library) for library in LIBRARIES]).encode())
    for file in files:
        key.update(str(file.relative_to(ROOT)).encode() + sha256(file.read_bytes()).digest())
    folder, draft = SHELF / name / key.hexdigest()[:16], SHELF / name / "draft"
    SHELF.mkdir(parents=True, exist_ok=True)
    with (SHELF / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            shutil.rmtree(folder.parent, ignore_errors=True)
            draft.mkdir(parents=True)
            fill(draft)
            draft.rename(folder)
    return folder
