"""How typed text is tidied and compared."""

import re
import unicodedata

_SPELLED_OUT = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})
_STROKE = "1"  # stands for 1, I and their foreign twins, which pass for either an i or an l
_JOINER = "\u200d"  # holds emoji together


def tidy(text: str) -> str:
    """One line of composed characters, with single spaces and no control or direction marks."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (c for c in spaced if c == _JOINER or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).split())


def fold(text: str) -> str:
    """Equal for texts that differ only in case, accents or spacing."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", tidy(text)).casefold())
    return _without_accents(letters).replace(_JOINER, "").translate(_SPELLED_OUT)


def skeleton(text: str) -> str:
    """Equal for all texts that ``look_alike``, and a few more, so that an index can find them."""
    return _outline(text).replace("i", "l").replace(_STROKE, "l")


def look_alike(one: str, other: str) -> bool:
    """Whatever their alphabets and punctuation. "EIla" looks like "Ella", but "Elia" does not."""
    pairs = zip(_outline(one), _outline(other), strict=True)
    return skeleton(one) == skeleton(other) and all({a, b} != {"i", "l"} for a, b in pairs)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", fold(text))


def _without_accents(decomposed: str) -> str:
    return "".join(c for c in decomposed if unicodedata.category(c) != "Mn")


def _outline(text: str) -> str:
    latin = fold("".join(map(_as_latin, _without_accents(unicodedata.normalize("NFKD", text)))))
    return re.sub(r"[\W_]", "", latin).replace("0", "o").replace("rn", "m").replace("vv", "w")


def _as_latin(character: str) -> str:
    if character.isascii():
        return _STROKE if character == "I" else character
    from confusable_homoglyphs.confusables import confusables_data  # megabytes that most names never need

    for form in (character, character.lower(), character.upper()):
        for twin in confusables_data.get(form, ()):
            if twin["c"].isascii() and twin["c"].isalnum():
                return _STROKE if twin["c"] in ("I", "l") else str(twin["c"])
    return character
