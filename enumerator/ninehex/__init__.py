"""Nine-Hex: geometry, search, tables and the census. The geometry is a reconstruction."""
