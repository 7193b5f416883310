"""A driver for tests to kill: drive.py JOB DATABASE SIGN AT {ray,here}. It hangs at a shard or the merge."""

import sys

from enumerator.cli.progress import show_progress
from enumerator.runner.driver import run_job
from tests.runner.jobs import Faulty, make_job

name, database, sign, at, place = sys.argv[1:]
job = Faulty(make_job(name), "hang", sign, at if at == "merge" else int(at))
show_progress()
try:
    run_job(job, database, workers=1, in_process=place == "here")
except KeyboardInterrupt:
    sys.exit(130)
