import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph.ink.geometry import bounds, ink_length, resample, rotate, step_lengths

coordinates = st.floats(-100, 100)
strokes = st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=8).map(np.array)
seeded = settings(derandomize=True, max_examples=50, deadline=None, database=None)


def test_a_positive_turn_is_clockwise_on_the_board_and_keeps_time():
    (turned,) = rotate([np.array([[0.0, 0, 5], [2, 0, 9]])], 90)
    np.testing.assert_allclose(turned, [[1, -1, 5], [1, 1, 9]], atol=1e-12)


def test_bounds_and_length_leave_out_time_and_pen_lifts():
    ink = [np.array([[0.0, 0, 0], [3, 4, 900]]), np.array([[-5.0, 9]])]
    np.testing.assert_array_equal(bounds(ink), [[-5, 0], [3, 9]])
    assert ink_length(ink) == 5


def test_resampling_spaces_points_and_times_evenly():
    stroke = np.array([[0.0, 0, 0], [0, 0, 0], [4, 0, 40]])
    np.testing.assert_allclose(resample(stroke, 2), [[0, 0, 0], [2, 0, 20], [4, 0, 40]])


@seeded
@given(strokes, st.floats(-360, 360))
def test_turning_keeps_length(stroke, degrees):
    assert ink_length(rotate([stroke], degrees)) == pytest.approx(ink_length([stroke]), abs=1e-9)


@seeded
@given(strokes, st.floats(0.5, 50))
def test_resampling_keeps_the_ends_and_the_spacing(stroke, spacing):
    even = resample(stroke, spacing)
    np.testing.assert_allclose(even[[0, -1]], stroke[[0, -1]], atol=1e-9)
    assert (step_lengths(even) <= spacing + 1e-9).all()
