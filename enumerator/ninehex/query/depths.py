"""Reads the `positions` table of one removal, a row group at a time, and walks down it to the goal."""

from bisect import bisect_right
from collections.abc import Iterator

import pyarrow.parquet as pq

from enumerator.errors import HexhaustError
from enumerator.ninehex.model.labellings import Labellings
from enumerator.ninehex.model.position import Move, Position, after, geometry, goal, move_between
from enumerator.ninehex.model.reading import Reading

# A depth is the distance to the goal modulo 3, or this.
UNREACHED = 3
_SILHOUETTE_COLUMN = 1


class Depths:
    def __init__(self, file: pq.ParquetFile, reading: Reading, removed: int) -> None:
        self._file = file
        self._labellings = Labellings(reading.cover, removed)
        self._goal = goal(reading, removed)
        self._rows: dict[bytes, bytes] = {}
        self._unread = set(range(file.num_row_groups))

    def solution(self, position: Position) -> list[Move] | None:
        """A shortest way to the goal, or None if there is none."""
        depth = self._depth(position)
        if depth == UNREACHED:
            return None
        moves: list[Move] = []
        seen = {position}
        while position != self._goal:
            depth = (depth - 1) % 3
            step = next(self._steps_to(position, depth), None)
            if step is None or step[1] in seen:
                raise HexhaustError("The stored positions are wrong: run `hexhaust verify --deep` on them.")
            moves.append(move_between(position, *step[0]))
            position = step[1]
            seen.add(position)
        return moves

    def best_moves(self, position: Position) -> list[Move]:
        depth = self._depth(position)
        if depth == UNREACHED:
            return []
        return [move_between(position, *ends) for ends, _ in self._steps_to(position, (depth - 1) % 3)]

    def _steps_to(self, position: Position, depth: int) -> Iterator[tuple[tuple[int, int], Position]]:
        for ends in geometry(position).moves(position.silhouette):
            following = after(position, *ends)
            if self._depth(following) == depth:
                yield ends, following

    def _depth(self, position: Position) -> int:
        key = position.silhouette.to_bytes(16, "big")
        row = self._rows.get(key) or self._load(key)
        if row is None:
            return UNREACHED
        quarter, byte = divmod(self._labellings.column(position.silhouette, position.numbered), len(row))
        return row[byte] >> 2 * quarter & 3

    def _load(self, key: bytes) -> bytes | None:
        metadata = self._file.metadata
        group = -1 + bisect_right(
            range(metadata.num_row_groups),
            key,
            key=lambda group: metadata.row_group(group).column(_SILHOUETTE_COLUMN).statistics.min,
        )
        if group in self._unread:
            rows = self._file.read_row_group(group, ["silhouette", "depths"], use_threads=False)
            self._rows.update(zip(rows["silhouette"].to_pylist(), rows["depths"].to_pylist(), strict=True))
            self._unread.remove(group)
        return self._rows.get(key)
