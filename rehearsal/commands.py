"""Runs commands as a user would type them."""

import json
import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.runner.ray.sealed import poll

ROOT = Path(__file__).parents[1]


def shell(line, code=0, cwd=ROOT):
    """Returns stdout. Pytest shows both streams if the test fails."""
    print(f"$ {line}", flush=True)
    done = subprocess.run(
        ["bash", "-ec", line],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        timeout=1800,
    )
    print(done.stdout, flush=True)
    assert done.returncode == code, line
    return done.stdout


def shell_json(line, **options):
    return json.loads(shell(f"{line} --json", **options))


def documented(start):
    """The block of commands in docs/cluster.md that starts with these words."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/cluster.md").read_text(), re.DOTALL)
    (block,) = (block.strip() for block in blocks if block.strip().startswith(start))
    return block


def wait_for_port(host, port):
    def answers():
        with socket.socket() as probe:
            return probe.connect_ex((host, port)) == 0

    poll(answers, seconds=300)


@contextmanager
def server(line, host, port, log):
    with (
        log.open("w") as file,
        subprocess.Popen(f"exec {line}", shell=True, stdout=file, stderr=file) as process,
    ):
        try:
            wait_for_port(host, port)
            yield
        finally:
            process.kill()
