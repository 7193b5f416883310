"""What the two searching methods have in common, and how a search is priced by sampling.

node     a partial tiling; its depth is its number of options
share    one of several equal parts of a search: the nodes at one depth are dealt out like cards
sample   a walk down the tree that keeps a random population of nodes at each depth. Each stands for
         those dropped, so the totals are unbiased. A lone probe would hardly ever meet a tiling.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.random import default_rng
from numpy.typing import NDArray

from enumerator.deadline import Clock
from enumerator.polyhex.model.exact_cover import ExactCover
from enumerator.polyhex.model.placements import Flags, Ints

Nodes = NDArray[Any]

# Subtrees differ wildly in size, so it takes this many of them to make shares nearly equal.
NODES_A_SHARE = 400
MAX_POPULATION = 50_000
# What NumPy's calls add to a sample.
SECONDS_A_DEPTH = 4e-5
# Sizes beyond this all mean "never", and would overflow when multiplied.
HUGE = 1e250
# A first sample that has spent this long on a search of millions of years has seen enough.
PATIENCE, FOR_EVER = 1.0, 1e15


class Share(NamedTuple):
    part: int = 0
    parts: int = 1
    depth: int = 1


class Generation(NamedTuple):
    """What became of some nodes of one depth."""

    complete: Flags  # [node]
    seconds: float  # that a search would spend on them
    overhead: float  # seconds that only a sample spends
    children: Nodes
    parent: NDArray[np.integer]  # [child]
    option: NDArray[np.integer]  # [child]


class Searcher(Protocol):
    method: ClassVar[str]
    first_population: ClassVar[int]
    cover: ExactCover

    def root(self) -> Nodes: ...

    def generation(self, nodes: Nodes) -> Generation: ...

    def tilings(self, share: Share) -> Iterator[Ints]:
        """Batches of [tiling, :] options padded with NONE, some empty, each a moment's work."""


@dataclass(frozen=True)
class Sample:
    tilings: float
    seconds: float  # predicted for the whole search
    widths: tuple[float, ...]  # nodes at each depth
    population: int
    exhaustive: bool
    spent: float  # on the sample, by the cost model and not by a clock, so that plans repeat


@dataclass(frozen=True)
class Search:
    """A searcher, priced."""

    searcher: Searcher
    sample: Sample

    @property
    def method(self) -> str:
        return self.searcher.method

    @property
    def seconds(self) -> float:
        return self.sample.seconds

    def tilings(self, part: int, parts: int) -> Iterator[Ints]:
        return self.searcher.tilings(Share(part, parts, self._depth_to_deal(parts)))

    def terms(self, part: int, parts: int) -> Iterator[int]:
        """Numbers, each a moment's work, whose sum over all the parts is the count."""
        extra = np.append(self.searcher.cover.weight - 1, 0)
        for batch in self.tilings(part, parts):
            yield len(batch) + int(extra.take(batch).sum())

    def fingerprint(self, parts: int) -> bytes:
        """Differs if the parts would be other parts."""
        cover = self.searcher.cover
        settings = f"{self.method} {self._depth_to_deal(parts)}".encode()
        return settings + cover.covered.tobytes() + cover.placement.tobytes()

    def _depth_to_deal(self, parts: int) -> int:
        widths = self.sample.widths
        enough = min(NODES_A_SHARE * parts, max(widths))
        return max(1, next(depth for depth, width in enumerate(widths) if width >= enough))


def sample(searcher: Searcher, population: int, clock: Clock, seed: int = 0) -> Sample:
    random = default_rng(seed)
    nodes = searcher.root()
    weights = np.ones(len(nodes))
    scale, tilings, seconds, spent = 1.0, 0.0, 0.0, 0.0
    widths = [1.0]
    while len(nodes):
        clock.check()
        if population == searcher.first_population and spent > PATIENCE and seconds > FOR_EVER:
            break
        born = searcher.generation(nodes)
        tilings += scale * float(weights[born.complete].sum())
        seconds += scale * born.seconds
        spent += born.seconds + born.overhead + SECONDS_A_DEPTH
        count = len(born.children)
        widths.append(scale * count)
        kept = np.arange(count)
        if count > population:
            kept = ((random.random() + np.arange(population)) * (count / population)).astype(np.intp)
            scale = min(HUGE, scale * count / population)
        nodes = born.children[kept]
        weights = weights[born.parent[kept]] * searcher.cover.weight[born.option[kept]]
    return Sample(tilings, seconds, tuple(widths), population, scale == 1, spent)


def sample_for(searcher: Searcher, seconds: float, clock: Clock) -> Sample:
    """A sample about as large as `seconds` allow."""
    found = sample(searcher, searcher.first_population, clock)
    while not found.exhaustive and found.population < MAX_POPULATION and seconds >= 2 * found.spent:
        population = int(found.population * min(30, seconds / found.spent))
        found = sample(searcher, min(MAX_POPULATION, population), clock)
    return found
