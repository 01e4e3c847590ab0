"""Usage: python -m benchmarks.data MODULE.FUNCTION ARGUMENTS_AS_JSON   Prints the result as JSON."""

import json
import os
import sys
from pkgutil import resolve_name

import django

if "CRAZY8_DATA_DIR" not in os.environ or "DJANGO_SETTINGS_MODULE" not in os.environ:
    sys.exit("This writes made-up games. Let scripts/bench run it, on a database of its own.")
django.setup()
function, arguments = resolve_name(f"benchmarks.data.{sys.argv[1]}"), json.loads(sys.argv[2])
print(json.dumps(function(**arguments)))
