"""How this process was started, which a run records so that it can be resumed in the same way."""

import os
import sys
from pathlib import Path

from enumerator.jsontype import Json

# Those that say where a run goes. No others are stored, since they may hold keys.
VARIABLES = ("HEXHAUST_DB", "RAY_ADDRESS")


def invocation() -> Json | None:
    """None in a notebook or at a prompt, where there is no command to repeat."""
    main = sys.modules["__main__"]
    script = Path(getattr(main, "__file__", ""))
    if not script.is_file():
        return None
    is_ours = script.name == "hexhaust" or main.__package__ == "enumerator"
    return {
        "argv": ["hexhaust", *sys.argv[1:]] if is_ours else [sys.executable, *sys.orig_argv[1:]],
        "directory": str(Path.cwd()),
        "environment": {name: os.environ.get(name) for name in VARIABLES},
        "submitted": "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ,
    }
