"""Solves HEXAGONS as a run of one shard, which stores the value of every reachable state."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from enumerator.games.hexagons_solver import DRAW, FORMED, LATER, Solution, solution_of, unpack
from enumerator.jsontype import Json
from enumerator.ninehex.model.reading import Reading, cover_text
from enumerator.runner.job import DoneShard, Job, Output

TABLE = "hexagons"


@dataclass(frozen=True)
class HexagonsJob(Job):
    reading: Reading

    kind = "hexagons"
    sharded_tables = (TABLE,)

    @property
    def folder(self) -> str:
        return f"{self.kind}/{self.reading.box.name}-{cover_text(self.reading.cover).replace(',', '-')}"

    def inputs(self) -> Json:
        return self.reading.to_json()

    def plan(self) -> list[Json]:
        return [{}]

    def run(self, spec: Json, output: Output) -> Json:
        solution = solution_of(self.reading)
        output.write(TABLE, states_table(solution), compression="zstd")
        turns, decided = solution.value(solution.start), solution.turns[solution.turns != DRAW]
        return {
            "winner": "draw" if turns is None else ("second", "first")[turns % 2],
            "turns": turns,
            "states": len(solution.keys),
            "won": int(np.count_nonzero(decided % 2)),
            "lost": int(np.count_nonzero(decided % 2 == 0)),
            "drawn": len(solution.keys) - len(decided),
            "max_turns": int(decided.max()) if len(decided) else None,
            "reading": self.inputs(),
        }

    def merge(self, shards: Iterable[DoneShard], output: Output) -> Json:
        (shard,) = shards
        return shard.summary


def states_table(solution: Solution) -> pa.Table:
    """Sets of halves are written without the solver's row numbers: bit 6 * (space - 1) + facing."""
    rules = solution.rules
    row, numbered_sides, frozen_sides, stage = unpack(solution.keys)
    bits = np.array(
        [half.space and 1 << 6 * (half.space - 1) + half.facing for half in rules.geometry.placements]
    )
    numbered, frozen = np.zeros_like(row), np.zeros_like(row)
    for slot in range(16):
        side, bit = rules.sides[:, slot][row], bits[rules.standing[:, slot]][row]
        numbered |= bit * (numbered_sides & side != 0)
        frozen |= bit * (frozen_sides & side != 0)
    drawn = solution.turns == DRAW
    return pa.table(
        {
            "numbered": numbered,
            "blank": bits[rules.standing].sum(axis=1)[row] ^ numbered,
            "frozen": frozen,
            "turns_played": np.minimum(stage, LATER).astype(np.int8),
            "formed": stage == FORMED,
            "outcome": pa.array(["loss", "win", "draw"]).take(np.where(drawn, 2, solution.turns % 2)),
            "turns": pa.array(solution.turns, mask=drawn),
        }
    )
