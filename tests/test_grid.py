from hypothesis import given
from hypothesis import strategies as st

from enumerator.grid import DIRECTIONS, SYMMETRIES, canonical, neighbours, parts, self_maps, shifted

cells = st.tuples(st.integers(-3, 3), st.integers(-3, 3))


def test_the_twelve_symmetries_differ_and_keep_neighbours():
    images = {tuple(map(symmetry.apply, DIRECTIONS)) for symmetry in SYMMETRIES}
    assert len(images) == 12
    assert all(set(image) == set(DIRECTIONS) for image in images)


@given(st.sets(cells, min_size=1), st.sampled_from(SYMMETRIES), cells)
def test_congruent_shapes_have_one_canonical_form_and_as_many_symmetries(shape, symmetry, shift):
    moved = shifted(map(symmetry.apply, shape), shift)
    assert canonical(moved) == canonical(shape)
    assert len(self_maps(moved)) == len(self_maps(shape))


def test_a_ring_is_one_part_with_every_symmetry():
    ring = neighbours((40, -7))
    assert (len(self_maps(ring)), len(self_maps(ring, flip=False))) == (12, 6)
    assert parts([*ring, (0, 0)]) == [{(0, 0)}, set(ring)]
