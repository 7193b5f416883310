"""Terminal and SVG pictures."""
