"""Joins JavaScript modules into one script, and style sheets into one sheet.

Nothing is parsed. Imports and exports are found at the start of a line, where the formatter puts them, and
any form that would behave differently once joined raises ``CannotJoin``.
"""

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

Read: TypeAlias = Callable[[str], str]  # gives the text of the static file with this name

IMPORT = re.compile(
    r'^import (?:(?:\{(?P<names>[\w$,\s]*)\}|\* as (?P<whole>[\w$]+)) from )?"(?P<path>\.\.?/[^"]+)";', re.M
)
EXPORTED_DECLARATION = re.compile(
    r"^export (?=(?:const|class|(?:async )?function\*?) (?P<name>[\w$]+))", re.M
)
EXPORTED_LIST = re.compile(r"^export \{(?P<names>[\w$,\s]*)\};", re.M)
COMMENT = re.compile(r"^\s*/\*.*?\*/|(?:^|\s)//[^\n]*", re.M | re.S)
UNSUPPORTED = re.compile(r"^(?:import|export|await)\b.*|\bimport\s*(?:\(|\.meta).*", re.M)
CSS_URL = re.compile(r"""url\((?P<quote>["']?)(?P<url>.*?)(?P=quote)\)""")


class CannotJoin(Exception):
    pass


def join_modules(entries: Iterable[str], read: Read) -> str:
    """One module that runs these and all that they import: each once, in the order that a browser would.

    Each becomes a function, which keeps its names private and returns its exports.
    """
    exports: dict[str, dict[str, str]] = {}
    parts = ["const __modules = {};"]

    def add(name: str, importers: tuple[str, ...]) -> None:
        if name in importers:
            raise CannotJoin(f"These modules import each other: {' > '.join([*importers, name])}")
        if name in exports:
            return
        source, bindings = read(name), []
        for found in IMPORT.finditer(source):
            imported = _beside(name, found["path"])
            add(imported, (*importers, name))
            wanted = _renamings(found["names"] or "")
            if missing := {theirs for theirs, _ours in wanted} - exports[imported].keys():
                raise CannotJoin(f"{name} imports {', '.join(sorted(missing))}, which {imported} lacks")
            if target := found["whole"] or _braces(wanted):
                bindings.append(f'const {target} = __modules["{imported}"];')
        body, exports[name] = _take_exports(name, IMPORT.sub("", source))
        result = f"return {_braces(exports[name].items()) or '{}'};"
        parts.extend([f'__modules["{name}"] = (() => {{', *bindings, body, result, "})();"])

    for entry in entries:
        add(entry, ())
    return "\n".join(parts) + "\n"


def _take_exports(name: str, source: str) -> tuple[str, dict[str, str]]:
    """The source without ``export``, and the local name behind each exported one."""
    exports = {found["name"]: found["name"] for found in EXPORTED_DECLARATION.finditer(source)}
    for found in EXPORTED_LIST.finditer(source):
        exports |= {public: local for local, public in _renamings(found["names"])}
    body = EXPORTED_LIST.sub("", EXPORTED_DECLARATION.sub("", source))
    if unsupported := UNSUPPORTED.search(COMMENT.sub("", body)):
        raise CannotJoin(f"{name} cannot be bundled, because of: {unsupported[0]}")
    # Importers get a copy of each export, so they would miss a later assignment.
    if variables := set(re.findall(r"^(?:let|var) ([\w$]+)", body, re.M)) & set(exports.values()):
        raise CannotJoin(f"{name} exports the variable {min(variables)}. Export a function that returns it.")
    return body, exports


def _renamings(names: str) -> list[tuple[str, str]]:
    """``"a, b as c"`` gives ``[("a", "a"), ("b", "c")]``."""
    return [(words[0], words[-1]) for item in names.split(",") if (words := item.split())]


def _braces(pairs: Iterable[tuple[str, str]]) -> str:
    fields = ", ".join(key if key == value else f"{key}: {value}" for key, value in pairs)
    return f"{{ {fields} }}" if fields else ""


def join_style_sheets(names: Iterable[str], read: Read) -> str:
    """One sheet, to be stored one folder down from the top of the static files."""
    return "\n".join(_moved_sheet(name, read(name)) for name in names)


def _moved_sheet(name: str, source: str) -> str:
    def moved(found: re.Match[str]) -> str:
        is_relative = not re.match(r"[a-z]+:|[/#]", found["url"])
        return f'url("../{_beside(name, found["url"])}")' if is_relative else found[0]

    if re.search(r"^@import\b", source, re.M):
        raise CannotJoin(f"{name} cannot be bundled, because of @import. List the sheet in the template.")
    return CSS_URL.sub(moved, source)


def _beside(name: str, relative_path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative_path))
