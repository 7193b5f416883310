"""Compiles kernels with Numba, through a cache that cannot go stale or be raced for.

Numba notices a change only in a kernel's own file. So each module's cache folder is named after
its source and the sources of the kernels that it imports by name, and is filled under a lock.
"""

import fcntl
import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.dispatcher import Dispatcher
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

_compiling = False
_compile_seconds = 0.0


def kernel(function: Function) -> Function:
    """Compile `function` on its first call. It releases the GIL, and checks no bounds or divisors."""
    return _compiled(function, inline="never")


def inlined(function: Function) -> Function:
    """A kernel that is pasted into its callers, which spares its array arguments their reference counts."""
    return _compiled(function, inline="always")


def work_seconds() -> float:
    """A CPU clock for this process that stands still while kernels compile or load."""
    return time.process_time() - _compile_seconds


def _compiled(function: Function, inline: str) -> Function:
    folder = _cache_folder(function.__module__)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(function, cache=True, nogil=True, error_model="numpy", inline=inline)
    finally:
        numba.config.CACHE_DIR = users_folder
    if isinstance(dispatcher, Dispatcher):
        dispatcher.compile = _sole_compiler(folder)(dispatcher.compile)  # type: ignore[method-assign]
    return cast(Function, dispatcher)


@contextmanager
def _sole_compiler(folder: Path) -> Iterator[None]:
    global _compiling, _compile_seconds
    if _compiling:
        yield
        return
    began, _compiling = time.process_time(), True
    try:
        with ExitStack() as held:
            # Where the folder cannot be written, Numba caches elsewhere.
            with suppress(OSError):
                fcntl.flock(held.enter_context((folder / "lock").open("w")), fcntl.LOCK_EX)
            yield
    finally:
        _compiling = False
        _compile_seconds += time.process_time() - began


@cache
def _cache_folder(module_name: str) -> Path:
    module = sys.modules[module_name]
    homes = {value.__module__ for value in vars(module).values() if isinstance(value, Dispatcher)}
    digest = hashlib.sha256(Path(__file__).read_bytes() + Path(module.__file__ or "").read_bytes())
    for home in sorted(homes - {module_name}):
        digest.update(_cache_folder(home).name.encode())
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return root / "hexhaust" / f"{module_name}-{digest.hexdigest()[:16]}"


def _bit_counter(emit: Callable[[Any, Any, Any], Any]) -> Callable[[Any], int]:
    def typed(_: Any, word: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return context.cast(builder, emit(context, builder, arguments[0]), word, numba.int64)

        return numba.int64(word), generate

    return cast(Callable[[Any], int], intrinsic(typed))


# For use inside kernels.
count_bits = _bit_counter(lambda context, builder, word: builder.ctpop(word))
lowest_bit = _bit_counter(
    lambda context, builder, word: builder.cttz(word, context.get_constant(numba.boolean, False))
)
