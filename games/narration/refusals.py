from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from games.engine import Action, State
from games.engine.cards import SUITS, wild_rank
from games.engine.checks import why_not_draw, why_not_lead
from games.engine.rules import house_rule_allowing

from .cards import ONE_OF_SUIT, SUIT_NAMES, face
from .house_rules import RULE_NAMES

SENTENCES = {
    "game_over": gettext_lazy("The game is over."),
    "not_your_turn": gettext_lazy("It is not your turn."),
    "not_in_hand": gettext_lazy("That card is not in your hand."),
    "mixed_ranks": gettext_lazy("Cards laid together must be of the same rank."),
    "goes_alone": gettext_lazy("Aces, 4s and your wild card are played one at a time."),
    "wrong_suit": gettext_lazy("Follow suit: play %(one)s or your wild card, or %(give_up)s."),
    "wrong_suit_or_rank": gettext_lazy("Play %(one)s, another %(rank)s or your wild card, or %(give_up)s."),
    "rank_not_enough": gettext_lazy(
        "The same rank is not enough: play %(one)s or your wild card, or %(give_up)s."
    ),
    "suit_requested": gettext_lazy("%(suits)s were requested: play %(one)s or %(give_up)s."),
    "wild_bound": gettext_lazy("%(suits)s were just requested: even your wild card must be %(one)s."),
    "answer_two": gettext_lazy("Answer with a 2, or draw %(penalty)d cards."),
    "answer_jack": gettext_lazy(
        "Answer with the jack of clubs or a one-eyed jack, or draw %(penalty)d cards."
    ),
    "wild_two_has_no_action": gettext_lazy(
        "At this table your wild 2 answers nothing: draw %(penalty)d cards."
    ),
    "only_wild_requests": gettext_lazy("Only your wild card can ask for a suit."),
    "announce_first": gettext_lazy("Call “Last card!” before you play it."),
    "already_drew": gettext_lazy("You have already drawn this turn: play or pass."),
    "nothing_to_draw": gettext_lazy("There is nothing left to draw: play if you can, otherwise pass."),
    "penalty_waits": gettext_lazy("You cannot pass on a penalty: answer it or draw %(penalty)d cards."),
    "draw_first": gettext_lazy("Draw a card before you pass."),
    "must_play": gettext_lazy("There is nothing left to draw and one of your cards fits: you must play."),
    "not_last_card": gettext_lazy("You can only call “Last card!” with one card left."),
    "already_announced": gettext_lazy("You have already called your last card."),
    "catch_self": gettext_lazy("You cannot catch yourself."),
    "nothing_to_catch": gettext_lazy("That player has no unannounced last card."),
    "no_cards_for_catch": gettext_lazy("There is nothing left to draw, so nobody can be caught."),
}
_REQUESTED_OR_WILD = gettext_lazy("%(suits)s were requested: play %(one)s or your wild card, or %(give_up)s.")


def explain(code: str, state: State, action: Action) -> str:
    """Why the action is refused. It speaks only of what everyone at the table can see."""
    facts = {
        "suits": SUIT_NAMES[state.suit],
        "one": ONE_OF_SUIT[state.suit],
        "rank": face(state.pile[-1][0]),
        "penalty": state.penalty,
        "give_up": pgettext("an order", "pass") if why_not_draw(state) else pgettext("an order", "draw"),
    }
    wording = _REQUESTED_OR_WILD if code == "suit_requested" and _any_wild_fits(state) else SENTENCES[code]
    sentence = str(capfirst(wording % facts))
    if rule := house_rule_allowing(state, action):
        return f"{sentence} " + _("The house rule “%(rule)s” would allow it.") % {"rule": RULE_NAMES[rule]}
    return sentence


def _any_wild_fits(state: State) -> bool:
    """Whether the player on turn could lead their wild card whatever its suit."""
    rank = wild_rank(state.rounds[state.turn])
    return not any(why_not_lead(state, rank + suit) for suit in SUITS)
