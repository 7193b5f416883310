"""Moved to the model."""

from enumerator.ninehex.model.clues import fits_clues as fits_clues
