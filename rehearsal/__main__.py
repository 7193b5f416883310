"""Rehearses docs/cluster.md on this machine: `make rehearsal`. Arguments name the parts to run.

First downloads what the rehearsal needs. Each part then runs in namespaces of its own, which have no way out
and end with it. All files go in one temporary folder.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.runner.ray.sealed import SEALED

ROOT = Path(__file__).parents[1]
PARTS = ("launcher", "autoscaler", "aws")
PROGRAMS = ("bash", "ip", "micromamba", "mount", "ps", "rsync", "ssh", "sshd", "unshare")
# The launcher keeps its state in /tmp. This gives it another, in which the checkout is still in its place.
OWN_TMP = """
case $PWD in /tmp/*) mkdir -p "$0$PWD" && mount --bind "$PWD" "$0$PWD";; esac
mkdir -p "$0/tmp" && mount --rbind "$0/tmp" /tmp && exec "$@"
"""


def download(supplies):
    wheels = ["download", "--quiet", "--dest", supplies / "wheels", ".[cloud]", "hatchling"]
    subprocess.run([sys.executable, "-m", "pip", *wheels], cwd=ROOT, check=True)
    tools = ["create", "--quiet", "--yes", "--prefix", supplies / "tools", "--override-channels"]
    subprocess.run(["micromamba", *tools, "--channel", "conda-forge", "seaweedfs", "awscli"], check=True)


def rehearse(supplies, work, arguments):
    path = [Path(sys.executable).parent, *os.get_exec_path(), supplies / "tools/bin"]
    # Nothing else is passed on, so that no real key, proxy or Ray setting takes part.
    settings = {"PATH": os.pathsep.join(map(str, path)), "LANG": "C.UTF-8", "WHEELS": supplies / "wheels"}
    pytest = [
        sys.executable,
        "-m",
        "pytest",
        "-v",
        "-p",
        "no:cacheprovider",
        f"--basetemp={work}/tests",
        *arguments,
    ]
    return subprocess.run([*SEALED, "sh", "-c", OWN_TMP, work, *pytest], cwd=ROOT, env=settings).returncode


if __name__ == "__main__":
    parts = sys.argv[1:] or PARTS
    if not set(parts) <= set(PARTS):
        sys.exit(f"The rehearsal's parts are {', '.join(PARTS)}.")
    if os.getuid() != 0:
        sys.exit("The rehearsal must run as root, to make its hosts.")
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        sys.exit(f"The rehearsal needs these programs: {', '.join(missing)}.")
    with tempfile.TemporaryDirectory(prefix="hexhaust-rehearsal-", dir="/var/tmp") as name:
        folder = Path(name)
        download(folder)
        failed = [part for part in parts if rehearse(folder, folder / part, [f"rehearsal/test_{part}.py"])]
    if failed:
        sys.exit(f"These parts failed: {', '.join(failed)}.")
