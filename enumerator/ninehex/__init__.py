"""Nine-Hex: geometry, search, tables and the census. The geometry is a reconstruction.

box          nine hexagonal spaces, numbered 1 to 9, packed edge to edge
half         a piece: a hexagon cut corner to corner, so a trapezoid of three unit triangles
facing       the way a half's short side looks, which never changes
cut          the direction of a hexagon's cut: its halves' facings, modulo 3
cover        the facings of the numbered halves 1 to 9; each one's blank faces the other way
rest rule    where a move may end: inside one of the `spaces`, or `free` on the triangle grid
reading      a box, a cover and a rest rule
arrangement  the hexagons in spaces 1 to 9; the goal is 123456789
start        an arrangement and the hexagon removed from it
placement    a facing and a point: one way for a half to lie in the box
silhouette   the placements in use, as the bits of an integer
slot         a half's rank in its silhouette
labelling    the slots that hold the numbered halves
position     a silhouette and a labelling
move         one half slid any distance, round corners too, while the others stand still
"""
