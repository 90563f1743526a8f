from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph.classroom.grouping import MOST_OPEN, Kind, group_strokes, regroup, still_open
from airglyph.classroom.grouping_costs import Run
from airglyph.classroom.grouping_search import cheapest_cut
from airglyph.evaluation.composed_boards import compose_boards
from airglyph.evaluation.grouping_score import reader, score_grouping
from airglyph.libraries.fitting import fit_library, simulate
from airglyph.libraries.library import load_library
from airglyph.recognizers.methods import Method
from airglyph_protocol.candidates import Recognition


@pytest.fixture(scope="module")
def technical():
    return fit_library(load_library("technical"), Method())


def line(*corners):
    return np.concatenate([np.linspace(a, b, 12) for a, b in pairwise(corners)])


def circle(x, y, radius):
    turn = np.linspace(0, 2 * np.pi, 40)
    return np.column_stack([x + radius * np.cos(turn), y + radius * np.sin(turn)])


def timed(lines, pause_ms=900):
    return [
        np.column_stack([points, np.linspace(0, 300, len(points)) + number * (300 + pause_ms)])
        for number, points in enumerate(lines)
    ]


def capacitor(x):
    ends = [((0, 0.5), (0.12, 0.5)), ((0.12, 0.4), (0.12, 0.6)), ((0.18, 0.4), (0.18, 0.6))]
    return [line(*pair) + np.array([x, 0]) for pair in [*ends, ((0.18, 0.5), (0.3, 0.5))]]


def resistor(x):
    teeth = [(x + 0.06 + 0.03 * step, 0.5 + 0.05 * (-1) ** step) for step in range(7)]
    return [line((x, 0.5), (x + 0.045, 0.5), *teeth, (x + 0.255, 0.5), (x + 0.3, 0.5))]


def grouped(recognizer, strokes, **options):
    groups = group_strokes(strokes, reader(recognizer, strokes), True, **options)
    return [(group.strokes, group.kind) for group in groups]


def nothing(indices):
    return Recognition([], unknown=True)


@pytest.mark.parametrize("scale", [1 / 6, 1, 3.3])
@pytest.mark.parametrize("pause_ms", [900, 5000, -300, -2000, np.nan])
def test_symbols_and_their_wire_are_told_apart_at_any_scale_and_by_any_clock(technical, scale, pause_ms):
    lines = [*capacitor(0.1), line((0.4, 0.5), (0.7, 0.5)), *resistor(0.7)]
    assert grouped(technical, timed([points * scale for points in lines], pause_ms)) == [
        ((0, 1, 2, 3), Kind.SYMBOL),
        ((4,), Kind.WIRE),
        ((5,), Kind.SYMBOL),
    ]


def test_a_wire_to_ink_that_is_already_settled_is_no_lead(technical):
    strokes = timed([line((0.4, 0.5), (0.55, 0.5)), *resistor(0.55)])
    assert grouped(technical, strokes, around=resistor(0.1)) == [((0,), Kind.WIRE), ((1,), Kind.SYMBOL)]


def test_symbols_drawn_lead_to_lead_stay_symbols(technical):
    strokes = timed([*resistor(0.1), *resistor(0.4), *resistor(0.7)])
    assert grouped(technical, strokes) == [((index,), Kind.SYMBOL) for index in range(3)]


def test_a_late_stroke_joins_the_symbol_that_it_lies_on(technical):
    wave = np.column_stack([np.linspace(0.22, 0.38, 30), 0.5 - 0.04 * np.sin(np.linspace(0, 2 * np.pi, 30))])
    strokes = timed([circle(0.3, 0.5, 0.13), *resistor(0.8), wave])
    assert grouped(technical, strokes) == [((0, 2), Kind.SYMBOL), ((1,), Kind.SYMBOL)]


def test_a_slip_of_the_trigger_does_not_part_a_symbol(technical):
    lines = capacitor(0.1)
    strokes = timed([*lines[:2], np.array([[1.8, 1.2]]), *lines[2:]])
    assert grouped(technical, strokes) == [((0, 1, 3, 4), Kind.SYMBOL), ((2,), Kind.INK)]


def test_a_jump_to_the_origin_changes_nothing(technical):
    strokes = timed([*capacitor(0.5), *resistor(1.1)])
    strokes[1][5, :2] = 0
    assert grouped(technical, strokes) == [((0, 1, 2, 3), Kind.SYMBOL), ((4,), Kind.SYMBOL)]


@pytest.mark.parametrize("second", [np.array([[0.5, 0.6]]), line((0.5, 0.58), (0.5, 0.75))])
def test_a_colon_and_an_i_are_each_one_group(second):
    groups = group_strokes(timed([np.array([[0.5, 0.5]]), second], 3000), nothing, False)
    assert [group.strokes for group in groups] == [(0, 1)]


def test_a_scribble_is_ink_and_a_lone_line_is_not_yet_sure(technical):
    scribble = 0.5 + np.random.default_rng(0).normal(0, 0.02, (80, 2)).cumsum(axis=0)
    strokes = timed([scribble, line((1.5, 1.2), (1.8, 1.2))])
    groups = group_strokes(strokes, reader(technical, strokes), True)
    assert [(group.kind, group.sure) for group in groups] == [(Kind.INK, False), (Kind.WIRE, False)]


def test_simulated_boards_are_grouped_stroke_by_stroke_with_few_recognitions(technical):
    boards = compose_boards(simulate(load_library("electrical"), 4, seed=3), np.random.default_rng(0))
    score = score_grouping(boards, partial(reader, technical), wires=True)
    assert np.mean(score.symbols) >= 0.88
    assert np.mean(score.wires) >= 0.9
    assert np.mean(score.sure_symbols) >= 0.9
    assert np.mean(score.recognitions) < 2


def test_a_long_page_keeps_few_strokes_open(technical):
    strokes = timed([points for place in range(30) for points in capacitor(0.6 * place)])
    groups = group_strokes(strokes, reader(technical, strokes), True)
    assert [group.strokes for group in groups] == [tuple(range(at, at + 4)) for at in range(0, 120, 4)]
    assert still_open(groups) == 108


numbers = st.floats(0, 0.5) | st.sampled_from([0, -3, 1e308, -1e308, np.nan, np.inf])
inks = st.lists(st.tuples(numbers, numbers, numbers), max_size=5).map(lambda rows: np.reshape(rows, (-1, 3)))


@given(st.lists(inks, max_size=8), st.booleans())
@settings(derandomize=True, max_examples=100, deadline=None)
def test_any_ink_puts_each_stroke_in_one_group(strokes, wires):
    strokes, groups = [stroke.astype(float) for stroke in strokes], []
    for count in range(len(strokes) + 1):
        groups = regroup(strokes[:count], groups, nothing, wires, around=strokes[:2])
        start = still_open(groups)
        assert sorted(index for group in groups for index in group.strokes) == list(range(count))
        assert all(group.strokes[0] >= start or group.strokes[-1] < start for group in groups)
        assert count - start <= MOST_OPEN
    assert all(wires and len(group.strokes) == 1 for group in groups if group.kind == Kind.WIRE)


@pytest.mark.parametrize("seed", range(10))
def test_asking_about_few_runs_finds_the_same_cut_as_asking_about_all(seed):
    costs, doubts = np.random.default_rng(seed).random((2, 9, 9))
    spans = [(start, stop) for stop in range(9) for start in range(max(0, stop - 3), stop)]
    lazy = cheapest_cut([Run(*span, costs[span]) for span in spans], 8, lambda r: doubts[r.start, r.stop])
    eager = cheapest_cut([Run(*span, costs[span] + doubts[span]) for span in spans], 8, lambda r: 0)
    assert [run for run, _ in lazy] == [run for run, _ in eager]
