"""The games, behind one interface: `game.State`."""
