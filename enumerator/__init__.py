"""Exhaustive solvers for Nine-Hex and Hexnut. Only the names in `__all__` here are public."""
