"""The filter of stored lists, which is compiled one way for AVX2 and another for all other processors."""

import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.codegen import get_host_cpu_features

from enumerator.polyhex.count.methods.simd import append_disjoint


def check_against_numpy():
    append = numba.njit(lambda words, out, size, bits: append_disjoint(words, 1, out, 3, size, bits))
    random = np.random.default_rng(0)
    for dtype in (np.uint32, np.uint64):
        lanes = 64 // dtype().itemsize
        for size in random.integers(1, 2 * lanes, 3000):
            words = random.integers(0, np.iinfo(dtype).max, 1 + lanes, dtype)
            bit, out = dtype(1 << int(random.integers(8 * words.itemsize))), np.zeros(4 + lanes, dtype)
            expected = [word | bit for word in words[1 : 1 + size] if not word & bit]
            kept = append(words, out, size, bit)
            assert out[: 3 + kept].tolist() == [0, 0, 0, *expected]
            assert out[-1] == 0


def test_on_this_processor():
    check_against_numpy()


@pytest.mark.parametrize("features", ["", "+avx2"])
def test_on_a_plainer_processor(features):
    if features not in get_host_cpu_features():
        pytest.skip("This processor has no AVX2.")
    plainer = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    code = f"import {__name__} as it; it.check_against_numpy()"
    subprocess.run([sys.executable, "-c", code], env=plainer, cwd=Path(__file__).parents[3], check=True)
