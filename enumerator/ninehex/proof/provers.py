"""The independent checker for each kind of run. It says what it proved, or raises HexhaustError."""

from collections.abc import Callable

from enumerator.ninehex.proof import tables
from enumerator.store.read import Run

PROVERS: dict[str, Callable[[Run], str]] = {"ninehex": tables.prove}
