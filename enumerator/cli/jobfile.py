"""Reads a job file, which names a command and its options, into a command line."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from enumerator.errors import InputError
from enumerator.resources import shipped
from enumerator.textfile import parse_toml, read_text


class _Keys(BaseModel, extra="forbid", strict=True):
    """Each description ends the sentence "KEY must be ..."."""

    about: str = Field("", description="text")
    command: str = Field(description="text")
    arguments: list[Any] = Field([], description="a list")
    options: dict[str, Any] = Field({}, description="a table")


class JobFile(_Keys):
    path: Path

    def command_line(self, root: Any, overrides: dict[str, Any]) -> list[str]:
        """The words to give `root`, the whole program's command. `overrides` beat the file's options."""
        switches = self._flags(root)
        line = self.command.split()
        options = {name.lstrip("-").replace("_", "-"): value for name, value in self.options.items()}
        for name, value in (options | overrides).items():
            flag = f"--{name}"
            if flag not in switches:
                hint = _hint(name, [known[2:] for known in switches])
                raise InputError(f"{self.path}: `{self.command}` has no option {name!r}.{hint}")
            if switches[flag] != isinstance(value, bool):
                wanted = "must be" if switches[flag] else "cannot be"
                raise InputError(f"{self.path}: the option {name!r} {wanted} true or false.")
            if switches[flag]:
                line += [flag] if value else []
            else:
                as_typed = name in overrides or name == "out"
                line.append(f"{flag}={value if as_typed else self._word(value)}")
        return [*line, "--", *map(self._word, self.arguments)]

    def _flags(self, root: Any) -> dict[str, bool]:
        """The command's flags, and whether each is a switch."""
        command = root
        for word in self.command.split():
            command = getattr(command, "commands", {}).get(word)
        parameters = getattr(command, "params", ())
        flags = {flag: getattr(each, "is_flag", False) for each in parameters for flag in each.opts}
        if "--address" not in flags or self.command.split() == ["job"]:
            raise InputError(
                f"{self.path}: {self.command!r} is not a command that runs shards, "
                'such as "ninehex run" or "polyhex count".'
            )
        return {flag: is_switch for flag, is_switch in flags.items() if flag.startswith("--")}

    def _word(self, value: Any) -> str:
        """A file's name is relative to the job file."""
        if isinstance(value, list):
            return ",".join(map(str, value))
        beside = self.path.parent / str(value)
        try:
            return str(beside if isinstance(value, str) and beside.is_file() else value)
        except OSError:
            return str(value)


def shipped_jobs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("jobs").glob("*.toml"))}


def load_job(name: str) -> JobFile:
    """`name` is a file, or a shipped job as NAME, NAME.toml or jobs/NAME.toml. Raises InputError."""
    path, jobs = Path(name), shipped_jobs()
    if not path.is_file():
        stem = name.removeprefix("jobs/").removesuffix(".toml").lower()
        if stem not in jobs:
            raise InputError(f"{name} is neither a job file nor a shipped job ({', '.join(jobs)}).")
        path = jobs[stem]
    try:
        return JobFile(path=path, **dict(_Keys.model_validate(parse_toml(read_text(path), str(path)))))
    except ValidationError as error:
        # A misspelt key is reported last, and explains a missing one.
        fault = error.errors()[-1]
    key = str(fault["loc"][0])
    if fault["type"] == "extra_forbidden":
        raise InputError(f"{path}: a job file has no key {key!r}.{_hint(key, list(_Keys.model_fields))}")
    if fault["type"] == "missing":
        raise InputError(f'{path} needs a line such as: command = "ninehex run"')
    raise InputError(f"{path}: {key} must be {_Keys.model_fields[key].description}.")


def _hint(word: str, known: list[str]) -> str:
    near = get_close_matches(word.lower(), known, n=1)
    return f" Did you mean {near[0]!r}?" if near else f" The choices are: {', '.join(known)}."
