"""Private. Nine-Hex: geometry, search, tables and the census."""
