"""A name for this release's pages, so that one left open across an upgrade can be told to reload."""

from hashlib import sha256
from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries the templates inside this package.
TEMPLATES_DIR = next(d for d in (PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates") if d.is_dir())
TEMPLATE_DIRS = [TEMPLATES_DIR, *sorted(PACKAGE_DIR.parent.glob("games/*/templates"))]


def all_templates(pattern: str = "*.html") -> dict[str, Path]:
    """By the name that Django knows each by."""
    return {
        path.relative_to(folder).as_posix(): path
        for folder in TEMPLATE_DIRS
        for path in sorted(folder.rglob(pattern))
    }


def page_version() -> str:
    """Changes whenever a template, script or style sheet does."""
    files = [
        *all_templates().values(),
        *PACKAGE_DIR.glob("static/**/*.js"),
        *PACKAGE_DIR.glob("static/css/**/*.css"),
    ]
    return sha256(b"".join(sorted(file.read_bytes() for file in files))).hexdigest()[:12]
