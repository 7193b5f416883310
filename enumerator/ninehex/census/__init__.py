"""Decides the prize for every cover, by group theory."""
