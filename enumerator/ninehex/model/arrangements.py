"""All 9! arrangements, in rising order."""

from functools import cache
from math import factorial

import numpy as np
from numpy.typing import NDArray

ARRANGEMENTS = factorial(9)


@cache
def arrangements() -> NDArray[np.uint8]:
    """Row s holds the hexagon in space s + 1."""
    orders = np.ones((1, 1), np.uint8)
    for size in range(2, 10):
        heads = np.repeat(np.arange(1, size + 1, dtype=np.uint8), orders.shape[1])
        tails = np.tile(orders, size)
        orders = np.vstack([heads, tails + (tails >= heads)])
    return orders


@cache
def arrangement_numbers() -> NDArray[np.int32]:
    numbers = np.zeros(ARRANGEMENTS, np.int32)
    for digits in arrangements():
        numbers = numbers * np.int32(10) + digits
    return numbers
