from django.utils.translation import gettext_lazy as _

SENTENCES = {
    "go_out": _("That would have emptied your hand and finished the round."),
    "answer_penalty": _("You could have answered the penalty instead of drawing it."),
    "play_instead_of_draw": _("A card fitted, so there was no need to draw."),
    "play_instead_of_pass": _("A card fitted, so there was no need to pass."),
    "keep_wild": _("That saves your wild card, which fits almost anywhere, for later."),
    "attack_leader": _(
        "Of your rivals, the next player was nearest to winning. This would have slowed them down."
    ),
    "shed_more": _("That gets rid of more cards in one turn."),
    "keep_group": _("Cards of one rank in several suits are easy to play later, all at once."),
    "keep_defence": _("A 2 or a one-eyed jack is worth keeping to answer a penalty."),
    "block_next": _("The next player had drawn on that suit, so they probably had none."),
    "better_suit": _("That leaves you more cards of the suit in force, wild cards aside."),
    "announce": _("Calling your last card would have saved you from being caught."),
}
