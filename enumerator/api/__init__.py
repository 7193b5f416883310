"""The public classes, and how they draw themselves in a notebook."""
