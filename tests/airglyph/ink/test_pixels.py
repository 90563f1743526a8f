import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph.ink.geometry import rotate
from airglyph.ink.pixels import ANGLES, rotated_pixels, stages, to_pixels
from airglyph.ink.simulated_board import screenshot
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError

FLAG = as_strokes([[[1, 11], [1, 1]], [[1, 1], [8, 3], [1, 6]]])


def likeness(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.lists(st.tuples(*[st.floats(-9, 9)] * 2), min_size=1, max_size=5), min_size=1, max_size=4))
def test_any_ink_is_grey_inside_a_white_border(strokes):
    views = rotated_pixels(Drawing(as_strokes(strokes)))
    assert (views.shape, views.dtype) == ((7, 64, 64), np.uint8)
    assert all(0 < view.min() < 240 for view in views)
    views[:, 2:-2, 2:-2] = 255
    assert views.min() == 255


def test_the_centre_of_gravity_is_in_the_middle():
    ink = 255.0 - to_pixels(Drawing(FLAG))
    centre = [np.average(axis, weights=ink) for axis in np.indices(ink.shape)]
    assert centre == pytest.approx([31.5, 31.5], abs=1)


def test_symbols_with_much_and_little_ink_weigh_the_same():
    norms = [np.linalg.norm(255.0 - to_pixels(Drawing(ink))) for ink in (FLAG, FLAG[1:], FLAG[:1])]
    assert norms == pytest.approx([norms[0]] * 3, rel=0.01)


def test_order_direction_retracing_place_and_size_do_not_matter():
    redrawn = tuple(stroke[::-1] * 64 - 4096 for stroke in (*FLAG[::-1], FLAG[0]))
    assert likeness(to_pixels(Drawing(redrawn)), to_pixels(Drawing(FLAG))) > 0.999


def test_a_thin_rectangle_is_not_stretched_into_a_square():
    pixels = to_pixels(Drawing(as_strokes([[[1, 1], [31, 1], [31, 2], [1, 2], [1, 1]]])))
    assert (pixels[:16] == 255).all()


def test_rotated_views_match_turned_strokes():
    views = rotated_pixels(Drawing(FLAG))
    np.testing.assert_array_equal(views[0], to_pixels(Drawing(FLAG)))
    for index, angle in enumerate(ANGLES):
        turned = to_pixels(Drawing(tuple(rotate(FLAG, angle))))
        assert np.argmax([likeness(view, turned) for view in views]) == index


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "strokes",
    [FLAG, [[[1, 1], [9, 1]]], [[[1, 1]]], [[[1, 1]], [[1, 5]]], [[[1, 4], [1, 9]], [[1, 1]]]],
    ids=["flag", "line", "dot", "colon", "i"],
)
def test_a_screenshot_looks_like_its_strokes(strokes, seed):
    ink = as_strokes(strokes)
    image = screenshot(ink, np.random.default_rng(seed))
    assert likeness(to_pixels(Drawing(image=image)), to_pixels(Drawing(ink))) > 0.95


def test_the_image_is_used_only_when_the_strokes_are_not_usable():
    image = screenshot(FLAG, np.random.default_rng(0))
    np.testing.assert_array_equal(to_pixels(Drawing(FLAG, b"junk")), to_pixels(Drawing(FLAG)))
    lost = as_strokes([[[np.nan, 1]]])
    np.testing.assert_array_equal(to_pixels(Drawing(lost, image)), to_pixels(Drawing(image=image)))
    with pytest.raises(InputError) as error:
        to_pixels(Drawing(lost))
    assert error.value.code == "empty_drawing"


def test_stages_run_from_the_image_to_the_pixels():
    drawing = Drawing(image=screenshot(FLAG, np.random.default_rng(0)))
    pictures = stages(drawing)
    assert list(pictures) == ["image", "lighting", "otsu", "grey ink", "centre line", "pixels"]
    assert pictures["image"].shape == (768, 1024, 3)
    np.testing.assert_array_equal(pictures["pixels"], to_pixels(drawing))
    assert list(stages(Drawing(FLAG))) == ["centre line", "pixels"]
