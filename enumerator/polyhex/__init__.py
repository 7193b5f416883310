"""Polyhexes: pieces, regions, puzzle files, the solvers and the catalogue."""
