"""Compiles translations with Babel, so that nobody needs gettext. The wheel's build runs this too."""

import os
from pathlib import Path


def compile_catalogues() -> None:
    for source in (Path(__file__).parent / "locale").glob("*/LC_MESSAGES/*.po"):
        compiled = source.with_suffix(".mo")
        if compiled.exists() and compiled.stat().st_mtime >= source.stat().st_mtime:
            continue
        from babel.messages import mofile, pofile  # slow to import, and rarely needed

        draft = compiled.with_name(f"{os.getpid()}.mo")
        with source.open("rb") as po, draft.open("wb") as mo:
            mofile.write_mo(mo, pofile.read_po(po))
        draft.replace(compiled)
