"""Colours that colour-blind readers can tell apart: the palette of Masataka Okabe and Kei Ito."""

ORANGE = "#e69f00"
SKY = "#56b4e9"
GREEN = "#009e73"
YELLOW = "#f0e442"
BLUE = "#0072b2"
VERMILION = "#d55e00"
PURPLE = "#cc79a7"

INK = "#222222"
PAPER = "#ffffff"
GREY = "#dddddd"

# INK can be read on all but the last.
COLOURS = (SKY, ORANGE, GREEN, YELLOW, PURPLE, VERMILION, BLUE)
ORDER_COLOURS = {1: VERMILION, 2: PURPLE, 3: YELLOW, 4: ORANGE, 5: SKY, 6: GREEN}
