from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airglyph.ink.hand import Control, Hand
from airglyph.ink.hand_plan import Template

STEADY = Hand(sway=0, wobble=0, carelessness=0)
LINE = [[0, 0], [10, 0]]
SQUARE = [[0, 0], [10, 0], [10, 10], [0, 10], [0, 0]]


def redraw(hand, strokes, times=1, terminals=(), **pose):
    template, rng = Template([np.array(s, dtype=float) for s in strokes], terminals), np.random.default_rng(0)
    return [hand.draw(template, rng, **pose) for _ in range(times)]


def centred(drawing):
    points = np.concatenate(drawing)[:, :2]
    return points - (points.min(axis=0) + points.max(axis=0)) / 2


def test_a_perfect_hand_traces_the_symbol_at_its_size_in_metres():
    for drawing in redraw(replace(STEADY, size=0.4), [SQUARE], 20):
        assert np.abs(centred(drawing)).max(axis=1) == pytest.approx(0.2)


def test_points_come_at_90_hz_with_a_pause_between_strokes():
    first, second = redraw(Hand(), [LINE, [[0, 5], [10, 5]]])[0]
    assert first[0, 2] == 0
    assert np.diff(first[:, 2]) == pytest.approx(1000 / 90)
    assert second[0, 2] - first[-1, 2] > 100


@pytest.mark.parametrize(
    ("pose", "corner"),
    [
        ({}, [-1, 1]),
        ({"angle": 90}, [-1, -1]),
        ({"mirrored": True}, [1, 1]),
        ({"mirrored": True, "angle": 90}, [-1, 1]),
    ],
)
def test_a_symbol_is_mirrored_and_then_turned_clockwise(pose, corner):
    (drawing,) = redraw(STEADY, [[[0, 0], [0, 10], [10, 10]]], **pose)
    assert np.sign(centred(drawing).mean(axis=0)).tolist() == corner


def test_distance_shakes_a_ray_but_not_a_projection():
    def shake(control, distance):
        hand = Hand(control=control, distance=distance, carelessness=0)
        return np.mean([stroke[:, 1].std() for (stroke,) in redraw(hand, [LINE], 30)])

    assert shake(Control.RAY, 1.5) > 2 * shake(Control.RAY, 0.3)
    assert shake(Control.PROJECTION, 1.5) == shake(Control.PROJECTION, 0.3) < shake(Control.RAY, 0.3)


def test_pressing_the_trigger_leaves_a_hook():
    hand = replace(STEADY, sway=0.001, hook=10j)
    hooks = [stroke[0, 1] - np.median(stroke[:, 1]) for (stroke,) in redraw(hand, [LINE], 50)]
    assert np.mean(hooks) == pytest.approx(0.01, rel=0.3)


def test_loops_are_both_left_open_and_overshot():
    angles = np.linspace(0, 2 * np.pi, 65)
    turns = []
    for drawing in redraw(Hand(), [np.column_stack([np.cos(angles), np.sin(angles)])], 50):
        bearing = np.unwrap(np.angle(centred(drawing) @ [1, 1j]))
        turns.append(abs(bearing[-1] - bearing[0]) / (2 * np.pi))
    assert 0.9 < min(turns) < 0.99
    assert 1.01 < max(turns) < 1.15


def test_strokes_come_in_any_order_and_direction():
    drawings = redraw(STEADY, [LINE, [[0, 5], [10, 5]]], 100)
    assert len({(a[0, 1] < b[0, 1], a[0, 0] < a[-1, 0]) for a, b in drawings}) == 4


def test_strokes_are_sometimes_joined_and_sometimes_split():
    assert {len(drawing) for drawing in redraw(STEADY, [SQUARE[:3], SQUARE[2:]], 100)} >= {1, 2, 3}


def test_leads_vary_in_length_while_the_body_keeps_its_size():
    drawings = redraw(STEADY, [SQUARE, [[10, 5], [15, 5]]], 100, terminals=[(15, 5)])
    widths, heights = np.transpose([np.ptp(centred(drawing), axis=0) for drawing in drawings]) / STEADY.size
    assert heights == pytest.approx(1)
    assert 1 < widths.min() < 1.15
    assert widths.max() > 1.5


points = st.tuples(st.integers(-3, 3), st.integers(-3, 3))


@given(
    st.lists(st.lists(points, min_size=1, max_size=6), min_size=1, max_size=4),
    st.lists(points),
    st.integers(0, 99),
)
def test_any_strokes_are_redrawn_as_finite_ink_in_time_order(strokes, terminals, seed):
    (drawing,) = redraw(Hand.random(np.random.default_rng(seed)), strokes, terminals=terminals)
    ink = np.concatenate(drawing)
    assert np.ptp(ink[:, :2], axis=0).max() < 5
    assert (np.diff(ink[:, 2]) > 0).all()
