"""Private. Terminal and SVG pictures."""
