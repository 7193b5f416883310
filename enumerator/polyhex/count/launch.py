"""Decides where a count or a listing runs, and whether it should start at all.

A short job runs in this process. A long one is estimated aloud and then goes to Ray. One that
would take days, or fill the disk, is refused unless it is forced.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from enumerator.deadline import Clock
from enumerator.errors import InputError
from enumerator.jit import work_seconds
from enumerator.jsontype import Json
from enumerator.polyhex.count import wording
from enumerator.polyhex.count.counting import plan_of, problems, shard_specs, shards_for
from enumerator.polyhex.count.estimate import estimate_of
from enumerator.polyhex.count.listing import check_can_list, listing_of
from enumerator.polyhex.count.planner import UNLISTED, Problem
from enumerator.polyhex.model.placements import area_mismatch
from enumerator.polyhex.model.puzzle import Puzzle
from enumerator.runner.progress import tell

if TYPE_CHECKING:
    from enumerator.runner.job import Job

# Starting Ray and its workers takes some seconds, which a shorter job would not win back.
SHORT_SECONDS = 20.0
MOST_SECONDS_UNASKED = 48 * 3600.0
MOST_OF_FREE_DISK = 0.7
MOST_REMOTE_BYTES_UNASKED = 1e12
# The share of a job's predicted time that goes on estimating it, and the cap on that.
ESTIMATE_SHARE, MOST_EFFORT = 0.005, 1.0


@dataclass(frozen=True)
class Request:
    method: str = "auto"
    database: str | None = None
    address: str | None = None
    workers: int | None = None
    shards: int | None = None  # forces that many, on Ray
    time_limit: float | None = None
    force: bool = False


def run_count(puzzle: Puzzle, request: Request) -> Json:
    """`tilings`, `distinct`, `method` and `cpu_seconds`. Raises InputError and OutOfTime."""
    launch = _Launch(puzzle, request)
    answer: Json = {"tilings": 0, "distinct": 0, "method": "areas"}
    for problem in problems(puzzle, request.method, launch.clock):
        answer = launch.count(problem)
        if answer["tilings"]:
            break
    return launch.finished(answer)


def run_listing(puzzle: Puzzle, request: Request, limit: int | None = None) -> Json:
    """As `run_count`, with `stored`, `complete` and `folder`; but no counts if it stopped at the limit."""
    check_can_list(request.method)
    if limit and (request.shards or 1) > 1:
        raise InputError("A listing with --limit is one shard, so it cannot take --shards.")
    launch = _Launch(puzzle, request)
    answer: Json = {"tilings": 0, "distinct": 0, "stored": 0, "complete": True, "method": "areas"}
    for problem in problems(puzzle, request.method, launch.clock):
        answer = launch.listing(problem, limit)
        if answer["stored"]:
            break
    return launch.finished(answer)


class _Launch:
    def __init__(self, puzzle: Puzzle, request: Request) -> None:
        self.puzzle, self.request = puzzle, request
        self.clock = Clock(request.time_limit)
        self._began = work_seconds()

    def count(self, problem: Problem) -> Json:
        plan = plan_of(problem)
        if plan.seconds > SHORT_SECONDS:
            guess = estimate_of(problem, plan, _effort(plan.seconds), tuned=plan.method not in UNLISTED)
            tell(f"{wording.tilings_of(guess)}\n{wording.counting_of(guess)}")
            self._refuse_if_endless(guess.cpu_seconds, "`polyhex estimate` gives an estimate instead")
        if self._is_short(plan.seconds) and self.request.database is None:
            tilings, distinct = plan.here(self.clock)
            return {"tilings": tilings, "distinct": distinct, "method": plan.method}
        with self._off_the_clock():
            from enumerator.polyhex.count.jobs import CountJob

        specs = plan.shards(self._shards(plan.seconds))
        return self._run(CountJob(self.puzzle, specs, self.clock, plan), plan.seconds)

    def listing(self, problem: Problem, limit: int | None) -> Json:
        plan = listing_of(problem)
        guess = estimate_of(problem, None, _effort(plan.search.seconds))
        share = min(1.0, limit / guess.distinct) if limit and guess.distinct else 1.0
        seconds, size = share * guess.listing_seconds, share * guess.disk_bytes
        if seconds > SHORT_SECONDS:
            tell(f"{wording.tilings_of(guess)}\n{wording.listing_of(guess, share)}")
        self._refuse_if_endless(seconds, "--limit stores only some tilings, and `polyhex solve` finds one")
        self._refuse_if_too_large(size * min(1.0, self.clock.left() / max(seconds, 1e-9)))
        with self._off_the_clock():
            from enumerator.polyhex.count.jobs import ListJob

        specs = shard_specs([plan.search], 1 if limit else self._shards(seconds))
        return self._run(ListJob(self.puzzle, specs, self.clock, plan, limit), seconds)

    def finished(self, answer: Json) -> Json:
        reason = area_mismatch(self.puzzle)
        seconds = {"cpu_seconds": round(work_seconds() - self._began, 4)}
        return answer | seconds | ({"reason": reason} if reason else {})

    def _run(self, job: "Job", seconds: float) -> Json:
        request, here = self.request, self._is_short(seconds)
        with self._off_the_clock():
            from enumerator.runner.driver import run_job

            run = run_job(
                job, request.database, address=request.address, workers=request.workers, in_process=here
            )
        self._began -= run.cpu_seconds
        return run.summary | ({"folder": run.store.address} if request.database else {})

    @contextmanager
    def _off_the_clock(self) -> Iterator[None]:
        """For start-up, and for shards, which time themselves."""
        before = work_seconds()
        yield
        self._began += work_seconds() - before

    def _is_short(self, seconds: float) -> bool:
        asked_for_ray = self.request.address or self.request.shards
        return not asked_for_ray and min(seconds, self.clock.left()) <= SHORT_SECONDS

    def _shards(self, seconds: float) -> int:
        return self.request.shards or (1 if seconds <= SHORT_SECONDS else shards_for(seconds))

    def _refuse_if_endless(self, seconds: float, instead: str) -> None:
        if min(seconds, self.clock.left()) > MOST_SECONDS_UNASKED and not self.request.force:
            raise InputError(
                f"Not started: this would take {wording.duration(seconds)} of CPU time. "
                f"To start it anyway, add --force or --time-limit; {instead}."
            )

    def _refuse_if_too_large(self, size: float) -> None:
        if size > _room(self.request.database or ".") and not self.request.force:
            raise InputError(
                f"Not started: the tilings would take {wording.size(size)}, which may fill "
                f"{self.request.database}. Add --limit to store fewer, or --force to start anyway."
            )


def _effort(seconds: float) -> float:
    return min(MOST_EFFORT, ESTIMATE_SHARE * seconds)


def _room(database: str) -> float:
    """How many bytes a run may write there unasked."""
    if "://" in database:
        return MOST_REMOTE_BYTES_UNASKED
    path = Path(os.path.expanduser(database)).absolute()  # noqa: PTH111 (Path's raises on an unknown user)
    existing = next(folder for folder in (path, *path.parents) if folder.exists())
    return MOST_OF_FREE_DISK * shutil.disk_usage(existing).free
