"""Answers from stored tables, without Ray or Numba."""
