"""None of our CSS, scripts or templates depends on what iOS 15.0 or Firefox 115 lacks.

A browser drops CSS that it does not know, so a nicety such as ``accent-color`` is not listed. Anything is
allowed inside ``@supports``, and a script may call what it first looks for with ``?.``. The ``lib`` in
tsconfig.json holds the rest of the language to ES2021.
"""

import re

import pytest

from crazy8site.page_version import PACKAGE_DIR, all_templates

# Each pattern, with an example that it must find.
CSS = {
    r":has\(": "li:has(a) {}",
    r"@container|container(-type|-name)?:|\dcq(w|h|i|b|min|max)\b": "a { width: 5cqw }",
    r"\d[dsl]v(w|h|i|b|min|max)\b": "a { height: 100dvh }",
    r"\dr?lh\b": "a { height: 2lh }",
    r"@(layer|property|scope|starting-style)\b": "@layer base {}",
    r"&": "a { &:hover {} }",
    r"@media[^{]*[<>]": "@media (width < 30rem) {}",
    # One unknown selector drops the whole list, unless it is inside :is() or :where().
    r",[^{};]*:focus-visible[^{};]*\{|:focus-visible[^{};]*,[^{};]*\{": "a:hover, a:focus-visible {}",
    r":(modal|popover-open|user-valid|user-invalid|dir\()|::backdrop": "a:user-invalid {}",
    r"\b(color-mix|light-dark|oklch|oklab|lch|lab)\(|\(from ": "a { color: color-mix(in srgb, red, blue) }",
    r"(?<![\w-])(sin|cos|tan|atan2|pow|sqrt|hypot|abs|sign|round|mod|rem)\(": "a { top: calc(sin(1) * 1px) }",
    r"\bsubgrid\b|overflow(-[xy])?: clip|offset-path|anchor-name|field-sizing": "a { overflow: clip }",
}
NEEDS_PREFIX = r"(?<![\w-])(mask(?:-[a-z]+)?|appearance|user-select|backdrop-filter):"
SCRIPTS = {
    r"\.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with)\(": "cards.at(-1)",
    r"\b(hasOwn|groupBy|withResolvers|fromAsync|canParse|randomUUID)\(": "Object.hasOwn(a, b)",
    r"\.(union|intersection|difference|isSubsetOf)\(": "seen.union(fresh)",
    r"\b(structuredClone|requestIdleCallback|reportError)\(": "structuredClone(a)",
    r"\bBroadcastChannel\(|AbortSignal\.(any|timeout)\(|Intl\.Segmenter\(": "new BroadcastChannel(a)",
    r"\.(requestSubmit|showModal|(show|hide|toggle)Popover)\(": "form.requestSubmit()",
    r"\.(checkVisibility|startViewTransition)\(": "card.checkVisibility()",
    r"navigator\.(wakeLock|locks|userActivation)\.|navigator\.vibrate\(": "navigator.wakeLock.request()",
    r"\.inert\b|[\"']inert[\"']": "main.inert = true",
    r"\.submitter\.|[\"']scrollend[\"']": "event.submitter.value",
    r"\.aria[A-Z]\w+": "button.ariaPressed = true",
    r"\(\?<[=!]": "/(?<=a)b/",
    r"\bstatic \{": "class A { static {} }",
    r":has\(|:focus-visible|:modal\b": "$('li:has(a)')",
}
TEMPLATES = {
    r"<(dialog|search)\b": "<dialog open>",
    r"<[^<>]*\s(inert|popover|popovertarget)[\s=>{]": "<main inert>",
}
PATTERNS = {".css": CSS, ".js": SCRIPTS, ".html": TEMPLATES}
COMMENTS_AND_DATA = {
    ".css": r'/\*.*?\*/|"[^"\n]*"',
    ".js": r"^\s*/\*.*?\*/|(^|\s)//[^\n]*",
    ".html": r"\{#.*?#\}",
}
FILES = [
    *sorted(PACKAGE_DIR.glob("static/css/**/*.css")),
    *sorted(PACKAGE_DIR.glob("static/js/**/*.js")),
    *all_templates().values(),
]


def too_new(suffix, source):
    source = re.sub(COMMENTS_AND_DATA[suffix], "", source, flags=re.M | re.S)
    found = []
    if suffix == ".css":
        source = without_fallbacks(source)
        for block in re.findall(r"\{[^{}]*\}", source):
            found += [name for name in re.findall(NEEDS_PREFIX, block) if f"-webkit-{name}:" not in block]
    return found + [match[0] for pattern in PATTERNS[suffix] for match in re.finditer(pattern, source)]


def without_fallbacks(css):
    """Leaves out what an old browser can skip: ``@supports``, a property's second value, and ``:is()``."""
    css = re.sub(r"@supports (?!not)[^{]*\{([^{}]|\{([^{}]|\{[^{}]*\})*\})*\}", "", css)
    css = re.sub(r"(?<![\w-])(([a-z][\w-]*):[^;{}]*;)\s*\2:[^;{}]*", r"\1", css)
    return re.sub(r":(is|where)\([^()]*:focus-visible[^()]*\)", "", css)


def test_nothing_is_too_new():
    found = {str(path): too_new(path.suffix, path.read_text(encoding="utf-8")) for path in FILES}
    faults = [f"{name}: {sorted(set(features))}" for name, features in found.items() if features]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        *((suffix, example) for suffix, patterns in PATTERNS.items() for example in patterns.values()),
        (".css", "a { user-select: none }"),
        (".css", "a { --tall: 100vh; --tall: 100dvh }"),
        (".css", "a { min-height: 100vh; height: 100dvh }"),
        (".css", "@supports (height: 1dvh) { a { top: 0 } } b { height: 1dvh }"),
    ],
)
def test_each_example_is_found(suffix, source):
    assert too_new(suffix, source)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".css", "a { height: 100vh; height: 100dvh }"),
        (".css", "@supports selector(:has(a)) { li:has(a) { top: 0 } }"),
        (".css", "a:focus-visible { top: 0 } b, :is(a:hover, a:focus-visible) { top: 0 }"),
        (".css", "a { -webkit-user-select: none; user-select: none } /* not :has() */"),
        (".js", "navigator.wakeLock?.request(); navigator.vibrate?.(9); // not .at(-1)"),
    ],
)
def test_a_feature_with_a_fallback_is_allowed(suffix, source):
    assert too_new(suffix, source) == []
