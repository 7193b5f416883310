"""Runs a job in the test's own process."""

import pytest

from enumerator.errors import HexhaustError
from enumerator.runner.driver import run_job
from tests.runner.jobs import Faulty


def run_here(job, database):
    return run_job(job, database, in_process=True)


def stop_early(job, database, sign, at=3):
    with pytest.raises(HexhaustError, match="met a fault"):
        run_here(Faulty(job, "raise", sign, at), database)
