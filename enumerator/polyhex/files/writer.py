"""Writes puzzle files."""

import tomli_w

from enumerator.jsontype import Json
from enumerator.polyhex.model.puzzle import Puzzle


def puzzle_text(puzzle: Puzzle) -> str:
    """TOML that `parse_puzzle` reads back as the same puzzle, on the same cells."""
    return tomli_w.dumps(keys_of(puzzle))


def keys_of(puzzle: Puzzle) -> Json:
    keys = {
        "name": puzzle.name,
        "pieces": [piece.name for piece in puzzle.pieces],
        "cells": sorted(puzzle.region),
        "use": puzzle.use,
        "flip": puzzle.flip,
        "apart": sorted(puzzle.apart),
        "fewest": puzzle.fewest,
    }
    zones = [{"pieces": sorted(zone.pieces), "cells": sorted(zone.cells)} for zone in puzzle.zones]
    return keys | ({"zones": zones} if zones else {})
