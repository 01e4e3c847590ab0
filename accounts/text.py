"""How typed text is tidied and compared."""

import re
import unicodedata

_SPELLED_OUT = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})
_ASCII_LOOK_ALIKES = str.maketrans("01i", "oll")
_JOINER = "\u200d"  # holds emoji together


def tidy(text: str) -> str:
    """One line of composed characters, with single spaces and no control or direction marks."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (c for c in spaced if c == _JOINER or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).split())


def fold(text: str) -> str:
    """Equal for texts that differ only in case, accents or spacing."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", tidy(text)).casefold())
    return "".join(c for c in letters if not unicodedata.combining(c) and c != _JOINER).translate(
        _SPELLED_OUT
    )


def skeleton(text: str) -> str:
    """Equal for texts that look alike, whatever their alphabets and punctuation."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    latin = fold("".join(map(_as_latin, bare)))
    return re.sub(r"[\W_]", "", latin).translate(_ASCII_LOOK_ALIKES).replace("rn", "m").replace("vv", "w")


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", fold(text))


def _as_latin(character: str) -> str:
    if character.isascii():
        return character
    from confusable_homoglyphs.confusables import confusables_data  # megabytes that most names never need

    for form in (character, character.lower(), character.upper()):
        for twin in confusables_data.get(form, ()):
            if twin["c"].isascii() and twin["c"].isalnum():
                return str(twin["c"])
    return character
