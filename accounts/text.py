"""How typed text is tidied and compared."""

import re
import unicodedata
from functools import lru_cache

_SPELLED_OUT = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})
_STROKE = "1"  # stands for 1, I and their foreign twins, which pass for either an i or an l

_JOINERS_AND_TAGS = "[\u200c\u200d\U000e0020-\U000e007f]"
# Unicode files these as letters or leaves them unassigned, but they draw nothing.
_BLANKS = re.compile(
    "[\u115f\u1160\u3164\uffa0\u2065\ufff0-\ufff8\U000e0000-\U000e00ff\U000e01f0-\U000e0fff]"
)
_BRAILLE_SPACE = "\u2800"
# Variation selectors and other invisible marks, with nothing before them to act on.
_LONE_MARKS = re.compile(r"(?<!\S)[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]+")

_EMOJI = "[\u2190-\u2bff\U0001f000-\U0001faff]"
# Arabic, Persian, the scripts of India and others, in which a joiner changes the shape of the letters.
_SHAPED = "[\u0620-\u0dff\u0f00-\u109f\u1780-\u18af]"
_VIRAMA = "[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d\u0dca]"
_JOINER_OR_TAG = re.compile(
    f"""
    (?P<needed>
        \U0001f3f4[\U000e0061-\U000e007a]{{2}}[\U000e0030-\U000e007a]{{1,4}}\U000e007f  # a region's flag
      | (?:(?<={_EMOJI})|(?<={_EMOJI}\ufe0f)) \u200d (?={_EMOJI})  # several emoji drawn as one
      | (?<={_SHAPED}) \u200c (?=\u200c*{_SHAPED})  # a break inside a word
      | (?<={_VIRAMA}) \u200c  # a consonant without its vowel, which may end a word
      | (?<={_SHAPED}) \u200d  # a letter in its joined form
    )
    | {_JOINERS_AND_TAGS}
    """,
    re.VERBOSE,
)


def tidy(text: str) -> str:
    """One line of composed characters, with single spaces and no control or direction marks.

    Other invisible characters stay only where they shape a word or an emoji.
    """
    spaced = " ".join(text.replace(_BRAILLE_SPACE, " ").split())
    kept = "".join(c for c in spaced if re.match(_JOINERS_AND_TAGS, c) or not _is_invisible(c))
    kept = _LONE_MARKS.sub("", _JOINER_OR_TAG.sub(r"\g<needed>", kept))
    return " ".join(unicodedata.normalize("NFC", kept).split())


def fold(text: str) -> str:
    """Equal for texts that differ only in case, accents, spacing or invisible characters."""
    visible = tidy(re.sub(_JOINERS_AND_TAGS, "", text))
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", visible).casefold())
    return _without_accents(letters).translate(_SPELLED_OUT)


def skeleton(text: str) -> str:
    """Equal for all texts that ``look_alike``, and a few more, so that an index can find them."""
    return _outline(text).replace("i", "l").replace(_STROKE, "l")


def look_alike(one: str, other: str) -> bool:
    """Whatever their alphabets, punctuation and emoji. "EIla" looks like "Ella", but "Elia" does not."""
    if skeleton(one) != skeleton(other):
        return False
    return all({a, b} != {"i", "l"} for a, b in zip(_outline(one), _outline(other), strict=True))


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", fold(text))


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") or bool(_BLANKS.match(character))


def _without_accents(decomposed: str) -> str:
    return "".join(c for c in decomposed if unicodedata.category(c) != "Mn")


@lru_cache(maxsize=4096)  # the names at a table are compared whenever it is read
def _outline(text: str) -> str:
    """The letters and digits as a reader sees them. A text that has none is known by its symbols."""
    latin = fold("".join(map(_as_latin, _without_accents(unicodedata.normalize("NFKD", text)))))
    shapes = re.sub(r"[\W_]", "", latin) or latin.replace(" ", "")
    return shapes.replace("0", "o").replace("rn", "m").replace("vv", "w")


def _as_latin(character: str) -> str:
    if character.isascii():
        return _STROKE if character in "I|" else character
    from confusable_homoglyphs.confusables import confusables_data  # megabytes that most names never need

    for form in (character, character.lower(), character.upper()):
        # The package wraps right-to-left characters in left-to-right marks.
        for twin in confusables_data.get(form) or confusables_data.get(f"\u200e{form}\u200e", ()):
            if twin["c"].isascii() and twin["c"].isalnum():
                return _STROKE if twin["c"] in ("I", "l") else str(twin["c"])
    return character
