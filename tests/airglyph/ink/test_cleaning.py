import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph.ink.cleaning import clean
from airglyph_protocol.drawing import as_strokes
from airglyph_protocol.errors import InputError

TURN = np.linspace(0, 2 * np.pi, 41)
RING = np.column_stack([np.cos(TURN), np.sin(TURN)])


def cleaned(strokes):
    return [stroke.tolist() for stroke in clean(as_strokes(strokes))]


@pytest.mark.parametrize("strokes", [[], [[]], [[[np.nan, 1], [2, np.inf]]]])
def test_ink_without_a_finite_point_is_empty(strokes):
    with pytest.raises(InputError) as error:
        cleaned(strokes)
    assert error.value.code == "empty_drawing"


@pytest.mark.parametrize(
    ("strokes", "expected"),
    [
        ([[], [[3, 4]]], [[[0, 0]]]),
        ([[[3, 4]] * 10], [[[0, 0]] * 10]),
        ([[[1, 1], [np.nextafter(1, 2), 1]]], [[[0, 0], [0, 0]]]),
        ([[[1, 1, np.nan], [np.nan, 1, 5], [5, 3, 2]], [[np.inf, 0]]], [[[0, 0], [1, 0.5]]]),
        ([[[-9, -2], [-9, -8]]], [[[0, 1], [0, 0]]]),
        ([[[-1.7e308, 5], [1.7e308, 5]]], [[[0, 0], [1, 0]]]),
        ([[[1e-320, 0], [3e-320, 0]]], [[[0, 0], [1, 0]]]),
    ],
)
def test_degenerate_ink_lands_in_the_unit_box(strokes, expected):
    assert cleaned(strokes) == expected


@pytest.mark.parametrize(
    "strokes",
    [
        pytest.param([[[5, 1]], [[5, 9]]], id="colon"),
        pytest.param([[[5, 1], [5.01, 1.02]], [[5, 9]]], id="trembling colon"),
        pytest.param([[[1, 1]], [[2, 1]], [[3, 1]]], id="ellipsis"),
        pytest.param([[[5, y] for y in range(10, 16)], [[6, 1]]], id="i with a high dot"),
        pytest.param([[[1, 5], [9, 5]], [[5, 1]], [[5, 9]]], id="division"),
        pytest.param([RING + 5, [[7.5, 5]]], id="dotted note"),
        pytest.param([RING + 5, RING + 50], id="two rings"),
        pytest.param([[[-1, -5], [0, 0], [1, -5]]], id="v at the origin"),
        pytest.param([[[0, 0], [1, 8], [1, 10], [2, 11], [2, 12], [1, 14]]], id="quick start at the origin"),
        pytest.param([RING - RING[7]], id="ring through the origin"),
    ],
)
def test_points_that_belong_are_kept(strokes):
    assert list(map(len, cleaned(strokes))) == list(map(len, strokes))


@pytest.mark.parametrize("stray", [[[12, 5]], [[5, -3]], [[0, 0]], [[40, 40], [40.1, 40]], [[1e308, 0]]])
@pytest.mark.parametrize("symbol", [[RING + 5], [[[5, 5]], [[5, 5.5]], [[5.5, 5]]]])
def test_a_far_dot_changes_nothing(symbol, stray):
    np.testing.assert_allclose(np.vstack(cleaned([stray, *symbol])), np.vstack(cleaned(symbol)))


@pytest.mark.parametrize(("place", "offset"), [(0, 3), (41, 3), (17, 3), ([9, 9, 9], 500), (17, 0.1)])
def test_a_jump_to_the_origin_changes_nothing(place, offset):
    assert cleaned([np.insert(RING + offset, place, 0, axis=0)]) == cleaned([RING + offset])


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.lists(st.tuples(st.floats(), st.floats()), max_size=7), max_size=5))
def test_any_ink_with_a_finite_point_fills_the_unit_box(strokes):
    ink = as_strokes([*strokes, [[0, 0]]])
    before = [stroke.copy() for stroke in ink]
    result = clean(ink)
    points = np.vstack(result)
    assert all(map(len, result))
    assert points.min(axis=0).tolist() == [0, 0]
    assert points.max() in (0, 1)
    assert all(np.array_equal(a, b, equal_nan=True) for a, b in zip(ink, before, strict=True))
