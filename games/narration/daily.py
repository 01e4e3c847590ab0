from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext, ngettext


def lines_to_share(day: date, winning_turns: int | None, par: int, streak: int, link: str) -> str:
    """They name no card and no move."""
    lines = [gettext("Crazy 8, daily deal of %(day)s") % {"day": date_format(day)}]
    if winning_turns:
        won = ngettext(
            "Won in %(turns)d turn (par %(par)d)", "Won in %(turns)d turns (par %(par)d)", winning_turns
        )
        lines.append("🏆 " + won % {"turns": winning_turns, "par": par})
    else:
        lines.append("🃏 " + gettext("No win for me. Can you do better?"))
    if streak > 1:
        lines.append(
            "🔥 " + ngettext("%(days)d day in a row", "%(days)d days in a row", streak) % {"days": streak}
        )
    return "\n".join([*lines, link])
