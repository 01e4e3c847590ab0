"""``python -m games.analysis < record.json`` prints the analysis of a record as JSON."""

import json
import sys

from games.engine import IllegalMove, MalformedRecord, read_record
from games.engine.reader import MAX_RECORD_BYTES, moves_made_by_others

from . import analyse


def main() -> None:
    data = sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
    try:
        analysis = analyse(read_record(data), moves_made_by_others(data))
    except (MalformedRecord, IllegalMove) as fault:
        sys.exit(f"Cannot analyse this record: {fault}")
    print(json.dumps(analysis, separators=(",", ":")))


if __name__ == "__main__":
    main()
