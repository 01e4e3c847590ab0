"""Keeps the translation catalogues in step with the code, without gettext.

Usage: python scripts/messages.py [--check]
"""

import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message, extract, pofile
from django.conf import settings
from django.utils.translation.template import templatize

from crazy8site.page_version import all_templates

ROOT = Path(__file__).resolve().parent.parent
LOCALE = ROOT / "crazy8site/locale"
KEYWORDS = {
    **extract.DEFAULT_KEYWORDS,
    "gettext_lazy": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}
MARKUP = re.compile(r"%\(\w+\)[sd]|%%|</?\w+")


def sources() -> Iterator[str]:
    for package in ("accounts", "crazy8site", "games"):
        for path in sorted((ROOT / package).rglob("*.py")):
            if "migrations" not in path.parts:
                yield path.read_text(encoding="utf-8")
    for path in all_templates("*.*").values():
        # Django turns a template into calls among filler, which Babel can read once it is unindented.
        yield "\n".join(map(str.strip, templatize(path.read_text(encoding="utf-8")).splitlines()))


def used_messages() -> Catalog:
    catalog = Catalog()
    for source in sources():
        for _line, text, _comments, context in extract.extract(
            "python", io.BytesIO(source.encode()), KEYWORDS
        ):
            catalog.add(text, context=context)
    return catalog


def fault_in(message: Message) -> str | None:
    originals = [message.id] if isinstance(message.id, str) else message.id
    translations = [message.string] if isinstance(message.string, str) else message.string or [""]
    if message.fuzzy or not all(translations):
        return "untranslated"
    expected = sorted(MARKUP.findall(originals[-1]))
    if any(sorted(MARKUP.findall(text)) != expected for text in translations):
        return "placeholders or tags differ"
    return None


def main() -> int:
    settings.configure()
    used, checking, faults = used_messages(), "--check" in sys.argv, 0
    for path in sorted(LOCALE.glob("*/LC_MESSAGES/django.po")):
        language = path.parts[-3]
        with path.open("rb") as file:
            catalog = pofile.read_po(file, locale=language)
        catalog.update(used, no_fuzzy_matching=True, update_creation_date=False)
        problems = [(fault, message.id) for message in catalog if message.id and (fault := fault_in(message))]
        if checking:
            problems += [("no longer used", key) for key in catalog.obsolete]
        else:
            with path.open("wb") as file:
                pofile.write_po(file, catalog, width=0, no_location=True, ignore_obsolete=True)
        for fault, text in problems:
            print(f"{language}: {fault}: {text!r}")
        faults += len(problems)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
