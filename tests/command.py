"""Runs the hexhaust command as a user would."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "enumerator"]


def hexhaust(*arguments, code=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def hexhaust_json(*arguments, **options):
    return json.loads(hexhaust(*arguments, "--json", **options).stdout)
