"""What the backtracking methods have in common, and how their steps are estimated.

A node is a partial tiling. A share of the search is dealt every nth node at one depth. A sample is
Knuth's estimate with a population: it keeps a random set of nodes at each depth, each standing for
those dropped, so the totals are unbiased. A lone probe would hardly ever meet a tiling.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import default_rng
from numpy.typing import NDArray

from enumerator.cover.arrays import Flags, Ints
from enumerator.cover.exact_cover import ExactCover
from enumerator.cover.methods.method import Method, NotApplicable
from enumerator.cover.problem import Problem
from enumerator.cover.scans import distinct_scans
from enumerator.cover.steps import MAX_STEPS, Budget, Step, Steps, scaled
from enumerator.cover.symmetry import break_symmetry, symmetry_breakers
from enumerator.deadline import Deadline

Nodes = NDArray[Any]

# Subtrees differ wildly in size, so it takes this many of them to make shares nearly equal. But every share
# walks the tree above them, and all that repeated work is kept to this fraction of the search.
NODES_PER_SHARE, MAX_REPEATED = 10_000, 0.04
MAX_POPULATION = 50_000
# A first sample stops once it has taken so many steps, and has seen that the search would take so many.
MAX_FIRST_SAMPLE, ENDLESS = 8e7, 1e23
# A trial compares so many scans, and so many pieces to break the symmetry with; each on at least this sample.
MAX_SCANS, MAX_BREAKERS, LEAST_SAMPLE = 5, 9, {Step.CALL: 37}
# For each cell of each option: the cover, a method's links to it, and the scratch arrays that make them.
BYTES_PER_COVERED_CELL = 48


class Share(NamedTuple):
    part: int = 0
    parts: int = 1
    depth: int = 1


class Generation(NamedTuple):
    """What became of some nodes of one depth."""

    complete: Flags  # [node]
    work: int  # that a search would do on them, in its own units
    overhead: float  # work that only a sample does
    children: Nodes
    parent: NDArray[np.integer]  # [child]
    option: NDArray[np.integer]  # [child]


@dataclass(frozen=True)
class Sample:
    tilings: Decimal  # which can be far beyond a float
    steps: Steps  # predicted for the whole search
    widths: tuple[float, ...]  # [depth]: nodes
    work: tuple[float, ...]  # [depth]
    population: int
    exhaustive: bool
    abandoned: bool  # so `steps` is only a lower bound
    spent: Steps  # on the sample


class Search(Method):
    """A method that meets each tiling, and so can list them. Its cover has the symmetry broken."""

    first_population: ClassVar[int]
    unit: Steps  # of its work
    sample: Sample

    def __init__(self, cover: ExactCover) -> None:
        self.cover = cover
        self.memory_bytes = BYTES_PER_COVERED_CELL * cover.covered.size

    def __reduce__(self) -> tuple[object, ...]:
        """Its tables are built again, which is quicker than sending them."""
        return type(self), (self.cover,), {"sample": self.sample, "steps": self.steps, "doubt": self.doubt}

    @abstractmethod
    def root(self) -> Nodes: ...

    @abstractmethod
    def generation(self, nodes: Nodes) -> Generation: ...

    @abstractmethod
    def walk(self, share: Share) -> Iterator[Ints]:
        """Batches of [tiling, :] options padded with NONE, some empty, each a moment's work."""

    @classmethod
    def offers(cls, problem: Problem, budget: Budget) -> Iterator[Self]:
        breaker = symmetry_breakers(problem.cover, problem.group)[0]
        yield cls(_arranged(problem, problem.scans[0], breaker)).sampled(budget * 0, problem.deadline)

    def tried(self, problem: Problem, budget: Budget) -> Self:
        """With other pieces to break the symmetry, and then with other scans."""
        if budget.buys(LEAST_SAMPLE) < 2 or self.sample.exhaustive or sum(self.sample.work) > ENDLESS / 100:
            return self
        first, *others = distinct_scans(problem.scans, problem.cover.adjacent)[:MAX_SCANS]
        breakers = symmetry_breakers(problem.cover, problem.group)[:MAX_BREAKERS]
        each = budget * (1 / (len(breakers) + 1 + len(others)))
        if each.buys(LEAST_SAMPLE) < 1 or each.buys(self.sample.spent) < 1 / 3:
            return self

        def best_of(known: list[Self], covers: Iterable[ExactCover]) -> Self:
            for cover in covers:
                with suppress(NotApplicable):
                    known.append(type(self)(cover).sampled(each, problem.deadline))
            return min(known, key=lambda search: budget.weight(search.steps), default=self)

        best: Self = best_of([], (_arranged(problem, first, breaker) for breaker in breakers))
        return best_of([best], (_arranged(problem, scan, best.cover.breaker) for scan in others))

    def sampled(self, budget: Budget, deadline: Deadline) -> Self:
        self.sample = sample_for(self, budget, deadline)
        self.steps = self.sample.steps
        return self

    def tilings(self, part: int, parts: int) -> Iterator[Ints]:
        return self.walk(Share(part, parts, self._depth_to_deal(parts)))

    def terms(self, part: int, parts: int) -> Iterator[int]:
        extra = np.append(self.cover.weight - 1, 0)
        for batch in self.tilings(part, parts):
            yield len(batch) + int(extra.take(batch).sum())

    def fingerprint(self, parts: int) -> bytes:
        settings = f"{self.name} {self._depth_to_deal(parts)}".encode()
        return settings + self.cover.covered.tobytes() + self.cover.placement.tobytes()

    def _depth_to_deal(self, parts: int) -> int:
        widths, above = self.sample.widths, np.cumsum(self.sample.work)
        enough = min(NODES_PER_SHARE * parts, max(widths))
        wide = next(depth for depth, width in enumerate(widths) if width >= enough)
        return max(1, min(wide, int((above * (parts - 1) <= MAX_REPEATED * above[-1]).sum())))


def _arranged(problem: Problem, scan: Ints, breaker: int) -> ExactCover:
    problem.deadline.check()
    return break_symmetry(problem.cover.reordered(scan), problem.group, breaker)


def sample(search: Search, population: int, deadline: Deadline, seed: int = 0) -> Sample:
    random, nodes = None, search.root()
    weights = np.ones(len(nodes))
    scale, tilings, spent, widths, work = Decimal(1), Decimal(0), 0.0, [1.0], list[float]()
    while len(nodes):
        deadline.check()
        is_long = spent * sum(search.unit.values()) > MAX_FIRST_SAMPLE
        if is_long and population == search.first_population and work[-1] > ENDLESS:
            break
        born = search.generation(nodes)
        tilings += scale * int(weights[born.complete].sum())
        work.append(min(MAX_STEPS, float(scale * born.work)))
        spent += born.work + born.overhead
        count = len(born.children)
        widths.append(float(scale * count))
        kept = np.arange(count)
        if count > population:
            random = random or default_rng(seed)
            kept = ((random.random() + np.arange(population)) * (count / population)).astype(np.intp)
            scale = scale * count / population
        nodes = born.children[kept]
        weights = weights[born.parent[kept]] * search.cover.weight[born.option[kept]]
    steps, cost = scaled(search.unit, sum(work)), scaled(search.unit, spent) | {Step.CALL: len(work)}
    is_whole = scale == 1 and not len(nodes)
    return Sample(tilings, steps, tuple(widths), tuple(work), population, is_whole, len(nodes) > 0, cost)


def sample_for(search: Search, budget: Budget, deadline: Deadline) -> Sample:
    """A sample about as large as the budget allows."""
    population = search.first_population
    while True:
        found = sample(search, population, deadline)
        budget.spend(found.spent)
        if (
            found.exhaustive
            or found.abandoned
            or population == MAX_POPULATION
            or budget.buys(found.spent) < 2
        ):
            return found
        population = min(MAX_POPULATION, int(population * min(30, budget.buys(found.spent))))
