import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from airglyph.ink import cloud
from airglyph.ink.cleaning import clean
from airglyph_protocol.drawing import as_strokes

coordinate = st.floats(1, 100)
ink = st.lists(st.lists(st.tuples(coordinate, coordinate), min_size=1, max_size=8), min_size=1, max_size=5)


def cloud_of(strokes):
    return cloud.from_strokes(clean(as_strokes(strokes)))


@given(ink)
def test_points_keep_to_their_strokes_at_small_steps(strokes):
    cleaned = clean(as_strokes(strokes))
    points, starts = cloud.from_strokes(cleaned)
    for stroke, piece in zip(cleaned, np.split(points, starts[1:]), strict=True):
        assert abs(piece[0] - complex(*stroke[0])) < 1e-6
        assert abs(piece[-1] - complex(*stroke[-1])) < 1e-6
        assert np.abs(np.diff(piece)).max() < 0.008


@given(ink)
def test_any_ink_is_framed_within_the_picture(strokes):
    framed = cloud.framed(cloud_of(strokes)[0])
    assert np.abs(framed).max() < 1.04
    assert cloud.picture(framed).any()


def test_going_over_a_line_again_hardly_moves_the_frame():
    corner = [[[1, 1], [1, 11]], [[1, 11], [11, 11]]]
    once, thrice = (cloud.framed(cloud_of(strokes)[0])[0] for strokes in (corner, corner + corner[1:] * 2))
    assert abs(once - thrice) < 0.05


def test_endless_ink_gives_a_bounded_cloud():
    points, _ = cloud_of([np.random.default_rng(0).random((100_000, 2))])
    assert len(points) < 21_000
