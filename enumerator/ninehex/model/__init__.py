"""Boxes, covers, positions and moves."""
