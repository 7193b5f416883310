"""What the booklet's text gives for each kind of challenge, and what is assumed for its lost figures."""

from typing import Literal, NamedTuple


class Reading(NamedTuple):
    section: str
    basis: Literal["given", "reconstructed"]
    note: str
    # One of many shapes generated to stand for figures that the text does not describe one by one.
    family: bool = False


SECTIONS = {
    "hexagons": "Hexagons",
    "symmetries": "Tetrahex symmetries",
    "warm-ups": "Warm-ups",
    "hourglasses": "Hourglasses",
    "tapestries": "Tapestries",
    "captives": "Captive pentahexes",
    "models": "Models",
    "snowflakes": "Snowflakes",
    "parallelograms": "Parallelograms",
    "trapezoids": "Trapezoids",
    "equilateral": "Equilateral triangles",
    "isosceles": "Isosceles triangles",
    "heptiamonds": "Heptiamonds",
    "twins": "Twins and more",
    "full-set": "The full set",
    "other-sets": "Hexnut II and Hexnut Jr.",
}


def _given(section: str, note: str) -> Reading:
    return Reading(section, "given", note)


def _assumed(section: str, note: str) -> Reading:
    return Reading(section, "reconstructed", note)


def _family(section: str, note: str) -> Reading:
    return Reading(section, "reconstructed", note, family=True)


READINGS = {
    "hexagon": _assumed(
        "hexagons",
        "The text gives the pentahexes. The side-5 hexagon follows from their area, and each pair of "
        "trihexes is tried.",
    ),
    "snowflake-hole": _assumed(
        "hexagons",
        "The outline is taken to be the side-8 tray. The hole is the only connected 19-cell shape with "
        "twelve symmetries that is not a hexagon.",
    ),
    "symmetric": _family(
        "symmetries", "One of all the symmetric shapes that five tetrahexes tile. Kadon's choice is unknown."
    ),
    "warm-up": _family(
        "warm-ups",
        "The text gives the pieces. The shapes are all of 37 cells that have twelve symmetries, or are "
        "convex and at least three wide.",
    ),
    "hourglass": _family(
        "hourglasses", "The text gives only the word. This is two trapezoids that share their shortest row."
    ),
    "tapestry": _assumed(
        "tapestries", "The text gives the size. The outline is taken to be a parallelogram."
    ),
    "open-tapestry": _assumed(
        "tapestries",
        "The text has open spaces but not their places. Seven cells at the centre leave room for the 22 "
        "pentahexes.",
    ),
    "captive": _assumed(
        "captives",
        "The text gives the pieces. The shape was found by search, and a captive is taken to touch no edge.",
    ),
    "rhombus-model": _family(
        "models",
        "The text gives the scale. Each cell becomes a rhombus, and the choice of pieces is assumed.",
    ),
    "hexagon-model": _family(
        "models",
        "The text gives the scale. Each cell becomes a hexagon, and the choice of pieces is assumed.",
    ),
    "snowflake": _family(
        "snowflakes",
        "The text gives only the word. This shape has a snowflake's twelve symmetries and no hole.",
    ),
    "named-parallelogram": _assumed(
        "parallelograms",
        "The text labels figures 'penta' and 'tetra + penta'. This size is one that has their area.",
    ),
    "parallelogram": _family(
        "parallelograms", "The text asks for other sizes. The size and the choice of pieces are assumed."
    ),
    "trapezoid": _family(
        "trapezoids", "The text asks for sizes from smallest to largest. The choice of pieces is assumed."
    ),
    "triangle": _family("equilateral", "The text names the shape. The size and the pieces are assumed."),
    "holed-triangle": _family(
        "equilateral", "The text has holes. This one is central and convex, and leaves room for whole orders."
    ),
    "zoned-triangle": _family(
        "equilateral",
        "The text keeps a shaded area for the tetrahexes. This one is central and symmetric, any cells "
        "that it encloses are holes, and the fewest other pieces fill the rest.",
    ),
    "isosceles": _family(
        "isosceles", "The text names the shape. An apex of 120 degrees, the size and the pieces are assumed."
    ),
    "heptiamond": _assumed(
        "heptiamonds",
        "The text gives the 24 outlines and 21 pentahexes. Each triangle is taken to be 15 cells; forms a "
        "and b are the two mirror ways to fit them together.",
    ),
    "twins": _family(
        "twins", "Two copies of a shape that two separate sets of tetrahexes tile. Kadon's choice is unknown."
    ),
    "fewest": _family(
        "twins",
        "The text asks for the fewest pieces in figures that it does not describe. This is a stand-in.",
    ),
    "strips": _given("full-set", "The text gives the sizes and the pieces. Each is read as a parallelogram."),
    "rhombuses": _given("full-set", "The text gives the shapes and the pieces."),
    "apart": _given("full-set", "The text gives the shape, the pieces and the rule."),
    "six-hexagons": _assumed(
        "full-set", "The text gives no sizes. Only sides 3 and 4, or 2 and 5, make up the set's 150 cells."
    ),
    "apart-ring": _assumed(
        "full-set", "The text gives the outline and the rule. The hole is taken to be the side-3 hexagon."
    ),
    "shaded-ring": _assumed(
        "full-set",
        "The text gives only the pieces for a shaded area. The tray, its window and a band of 40 cells "
        "round the window are assumed.",
    ),
    "narrow": _assumed(
        "full-set", "Not in the booklet. Polyform Puzzler lists this parallelogram as having no solution."
    ),
    "hexahexes": _assumed(
        "other-sets",
        "The text gives only the set. The figure is a parallelogram with one open cell for the holed piece.",
    ),
    "junior": _assumed(
        "other-sets",
        "The text does not name Hexnut Jr.'s five pentahexes: put any five in the name. The 5x13 "
        "parallelogram has the set's area.",
    ),
}
