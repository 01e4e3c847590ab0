"""``python -m games.analysis < record.json`` prints the analysis of a record as JSON."""

import json
import sys

from games.engine import IllegalMove, MalformedRecord, read_record
from games.engine.reader import MAX_RECORD_BYTES

from . import analyse


def main() -> None:
    try:
        analysis = analyse(read_record(sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)))
    except (MalformedRecord, IllegalMove) as fault:
        sys.exit(f"Cannot analyse this record: {fault}")
    print(json.dumps(analysis, separators=(",", ":")))


if __name__ == "__main__":
    main()
