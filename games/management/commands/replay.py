import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.utils.translation import gettext as _

from games.engine import IllegalMove, MalformedRecord, Record, places, read_record, replay
from games.engine.reader import MAX_RECORD_BYTES
from games.engine.record import steps, summary
from games.narration.cards import card_name
from games.narration.events import tell
from games.narration.records import explain_malformed
from games.narration.refusals import explain


class Command(BaseCommand):
    help = "Check game records and tell what happened in them. Needs no database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        all_legal = True
        for name in files:
            if not options["json"] and len(files) > 1:
                self.say(f"== {name}")
            result = self.examine(name, aloud=not options["json"])
            all_legal &= "hands" in result
            if options["json"]:
                self.stdout.write(json.dumps(result))
            elif "error" in result:
                self.say(f"{name}: {result['error']}")
            elif "refused" in result:
                self.say(_("Move %(refused)d, counting from 0, is refused: %(reason)s") % result)
        if not all_legal:
            sys.exit(1)

    def examine(self, name: str, aloud: bool) -> dict[str, Any]:
        try:
            with Path(name).open("rb") as file:
                record = read_record(file.read(MAX_RECORD_BYTES + 1))
        except OSError as error:
            return {"error": _("The file cannot be read: %(cause)s.") % {"cause": error.strerror}}
        except MalformedRecord as error:
            return {"error": explain_malformed(error)}
        try:
            if aloud:
                self.narrate(record)
            return {**summary(replay(record)), "proof_verified": record.proof is not None}
        except IllegalMove as illegal:
            reason = explain(illegal.code, illegal.state, record.moves[illegal.index])
            return {"refused": illegal.index, "reason": reason, "code": illegal.code}

    def narrate(self, record: Record) -> None:
        state = record.start()
        opening = {"players": ", ".join(record.players), "card": card_name(state.pile[-1])}
        self.say(_("Players: %(players)s. Top card: %(card)s.") % opening)
        if record.proof:
            self.say(_("The deal’s proof is verified."))
        for index, step in enumerate(steps(record)):
            self.say(f"{index:>5}  " + " ".join(tell(event, record.players) for event in step.events))
            state = step.state
        self.say(_("The game is not finished. So far:") if state.winner is None else _("Final standings:"))
        for place, name in sorted(zip(places(state), record.players, strict=True)):
            self.say(f"{place:>5}. {name}")

    def say(self, line: str) -> None:
        """Names come from the file, so nothing in them may steer the terminal or fail to encode."""
        printable = "".join(c if c.isprintable() or c == "\xa0" else "?" for c in line)
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write(printable.encode(encoding, "replace").decode(encoding))
