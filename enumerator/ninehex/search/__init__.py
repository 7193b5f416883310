"""The fewest moves from every position, for one cover or many."""
