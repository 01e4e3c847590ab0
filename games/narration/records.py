from django.utils.translation import gettext_lazy as _

from games.engine import MalformedRecord

SENTENCES = {
    "too_large": _("The file is larger than %(limit)d MB."),
    "not_text": _("The file is not text in UTF-8, UTF-16 or UTF-32. Save it again as UTF-8."),
    "empty": _("The file is empty."),
    "not_json": _("The file is not valid JSON at line %(line)d, column %(column)d: %(cause)s."),
    "invisible": _("Line %(line)d, column %(column)d holds an invisible character, %(value)s. Delete it."),
    "too_deep": _("The file is nested more than %(limit)d levels deep."),
    "huge_number": _("The file holds a number with too many digits."),
    "repeated_key": _("The key %(value)s appears twice in one object."),
    "missing": _("%(where)s is missing."),
    "not_object": _("%(where)s must be a JSON object, not %(value)s."),
    "not_list": _("%(where)s must be a list, not %(value)s."),
    "not_string": _("%(where)s must be text, not %(value)s."),
    "not_boolean": _("%(where)s must be true or false, not %(value)s."),
    "number": _("%(where)s must be a whole number from %(low)d to %(high)d, not %(value)s."),
    "format": _("The format is %(value)s, and only %(expected)s is known."),
    "players": _("A game has 3 to 6 players, not %(value)d."),
    "house_rule": _("There is no house rule %(value)s. The house rules are %(known)s."),
    "verb": _("%(where)s must be play, draw, pass, announce or catch, not %(value)s."),
    "card": _("%(where)s: there is no card %(value)s. Write the rank and then the suit, like 6C or TH."),
    "suit": _("%(where)s must be C, D, H or S, not %(value)s."),
    "no_cards": _("%(where)s needs at least one card."),
    "one_each": _("%(where)s needs one entry for each of the %(seats)d players."),
    "third_copy": _("The position holds more than two of %(value)s."),
    "proof_hash": _("The deal’s proof fails: the secret does not match its hash."),
    "proof_contributions": _("The deal’s proof fails: it needs one contribution for each seat."),
    "proof_seed": _("The deal’s proof fails: the seed does not come from the secret and the contributions."),
    "proof_seating": _("The deal’s proof fails: the seating does not come from the seed."),
    "proof_position": _("The deal’s proof fails: the record starts from a position, not from the deal."),
}


def explain_malformed(error: MalformedRecord) -> str:
    return SENTENCES[error.code] % error.details
