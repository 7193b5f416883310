"""Spells the shell command that resumes a run, from the way its last driver was started."""

import shlex
from pathlib import Path

from enumerator.runner.invocation import VARIABLES
from enumerator.store.status import RunState

# Where `ray dashboard` forwards the job server.
_SUBMIT = ["ray", "job", "submit", "--address", "http://127.0.0.1:8265", "--"]


def resume_command(state: RunState) -> str | None:
    """None if there is nothing to resume, or if no command is known."""
    command = state.plan.get("command")
    if not command or state.state == "finished" or state.superseded:
        return None
    words, here = list(command["argv"]), state.store.absolute
    if here != command["location"]:
        # The run was moved or copied, and only our own commands can be pointed at it.
        database = here.removesuffix(f"/{command['folder']}") if command["folder"] else here
        if words[0] != "hexhaust" or (command["folder"] and database == here):
            return None
        end = words.index("--") if "--" in words else len(words)
        words[end:end] = ["--out", database]
    if command["submitted"]:
        return shlex.join([*_SUBMIT, *words])
    variables = command["environment"]
    settings = [f"{name}={shlex.quote(variables[name])}" for name in VARIABLES if variables.get(name)]
    line, directory = " ".join([*settings, shlex.join(words)]), Path(command["directory"])
    is_elsewhere = directory.is_dir() and directory != Path.cwd()
    return f"cd {shlex.quote(str(directory))} && {line}" if is_elsewhere else line
