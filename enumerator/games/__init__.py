"""The four games, behind one interface."""
