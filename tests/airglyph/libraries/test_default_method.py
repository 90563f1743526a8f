"""The shipped libraries under `kernel-elm`, with no training by the user."""

from dataclasses import replace

import numpy as np
import pytest

from airglyph.ink.geometry import bounds, into_box, rotate
from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Template
from airglyph.libraries.fitting import fit_library
from airglyph.libraries.library import load_library
from airglyph.recognizers.methods import Method, Turn
from airglyph_capture.drawings import read_drawings
from airglyph_protocol.drawing import Drawing, as_strokes

TECHNICAL = load_library("technical")

TIPS = np.array([(np.sin(angle), -np.cos(angle)) for angle in np.radians(range(0, 361, 36))])
STARS = {"crossed": (TIPS[[0, 4, 8, 2, 6, 0]],), "outline": (TIPS * np.resize([1, 0.4], (11, 1)),)}


@pytest.fixture(scope="module")
def technical():
    return fit_library(TECHNICAL, Method())


@pytest.fixture(scope="module")
def household():
    labels = ["shower", "sink", "bed", "stove", "table", "lamp"]
    return fit_library(one_form_each(TECHNICAL.symbols[label] for label in labels), Method())


def one_form_each(symbols):
    """A library such as a folder of SVG files makes."""
    plain = [replace(s, forms=s.forms[:1], terminals=((),), variants=(), mirror=False) for s in symbols]
    return replace(TECHNICAL, symbols={symbol.label: symbol for symbol in plain})


def neatly(form, angle=0, seed=0):
    return Drawing(Hand(carelessness=0.4).draw(Template(form), np.random.default_rng(seed), angle))


def error(model, drawings):
    return 100 * (1 - model.score(drawings, [d.label for d in drawings]))


@pytest.mark.parametrize(("drawn", "landed"), [(4, 0), (93, 90), (131, 135), (266, 270)])
def test_the_clean_symbol_lands_snapped_to_the_nearest_eighth_of_a_turn(technical, drawn, landed):
    clean = TECHNICAL.symbols["bjt"].forms[0]
    ink = neatly(clean, drawn)
    best = technical.recognize(ink).candidates[0]
    low, high = bounds(ink.strokes)
    expected = into_box(rotate(clean, landed), (low + high) / 2, (high - low).max())
    assert best.label == "bjt"
    np.testing.assert_allclose(
        np.vstack(technical.clean_symbol(best, ink.strokes)), np.vstack(expected), atol=1e-6
    )


def test_unlikely_candidates_are_not_shown_at_a_slant(technical):
    candidates = technical.recognize(neatly(TECHNICAL.symbols["bjt"].forms[0]), count=12).candidates
    assert sum(abs((c.angle + 45) % 90 - 45) > 15 for c in candidates) <= 1


def test_an_angle_far_from_an_eighth_is_kept(technical):
    resistor = technical.symbol("resistor")
    start, *_, end = np.vstack(resistor.placed_on(resistor.lines, 22))
    assert np.degrees(np.arctan2(*(end - start)[::-1])) % 180 == pytest.approx(22)


@pytest.mark.parametrize("label", ["resistor", "battery", "bjt", "jfet", "ammeter"])
def test_a_variant_is_replaced_by_itself(technical, label):
    symbol = TECHNICAL.symbols[label]
    for variant, index in enumerate((0, *symbol.variants)):
        ink = neatly(symbol.forms[index])
        best = technical.recognize(ink).candidates[0]
        assert (best.label, best.variant) == (label, variant)
        assert list(map(len, technical.clean_symbol(best, ink.strokes))) == list(
            map(len, symbol.forms[index])
        )


@pytest.mark.parametrize("wire", [[[0, 0], [9, 0]], [[0, 0], [3, 9]], [[0, 0], [9, 0], [9, 5]]])
def test_a_wire_stays_ink(technical, wire):
    assert technical.recognize(neatly(as_strokes([wire]))).unknown


def test_a_word_stays_ink(technical):
    letters = load_library("letters").symbols
    word = [
        line for at, c in enumerate("ohms") for line in into_box(letters[c].forms[0], np.array([at, 0]), 0.9)
    ]
    assert technical.recognize(neatly(word)).unknown


@pytest.mark.parametrize("star", STARS)
def test_a_star_stays_ink_in_a_small_library_that_lacks_it(household, star):
    answers = [household.recognize(neatly(STARS[star], 9 * seed, seed)) for seed in range(8)]
    assert all(answer.unknown and answer.candidates[0].score < 0.9 for answer in answers)
    shower = household.recognize(neatly(TECHNICAL.symbols["shower"].forms[0])).candidates[0]
    assert (shower.label, shower.score > 0.9) == ("shower", True)


def test_real_gestures_are_seldom_sure_in_a_small_library_that_lacks_them(household, real_data):
    drawings = list(read_drawings(real_data / "mmg/train.jsonl.gz"))[::7]
    assert np.mean([household.recognize(d).candidates[0].score >= 0.9 for d in drawings]) < 0.05


def test_a_star_is_read_by_a_library_that_has_it():
    star = replace(TECHNICAL.symbols["shower"], label="star", forms=(STARS["crossed"],))
    model = fit_library(one_form_each([star, TECHNICAL.symbols["shower"]]), Method())
    best = model.recognize(neatly(STARS["crossed"])).candidates[0]
    assert (best.label, best.score > 0.9) == ("star", True)


def test_a_six_may_not_turn_unless_asked():
    digits = load_library("digits")
    few = replace(digits, symbols={label: digits.symbols[label] for label in "146"})
    six, one = digits.symbols["6"].forms[0], digits.symbols["1"].forms[0]
    upright, free = fit_library(few, Method()), fit_library(few, Method(turn=Turn.ANY))
    assert upright.recognize(neatly(six, 90)).unknown
    assert not upright.recognize(neatly(one)).unknown
    answer = free.recognize(neatly(six, 90))
    assert (answer.candidates[0].label, answer.unknown) == ("6", False)
    assert answer.candidates[0].angle == pytest.approx(90, abs=12)


def test_lessons_never_turn_a_symbol_that_may_not_turn(technical):
    meter = TECHNICAL.symbols["voltmeter"].forms[0]
    five = load_library("digits").symbols["5"].forms[0]
    lessons = [replace(neatly(meter, 180), label="voltmeter"), replace(neatly(five), label="5")]
    for ink in (neatly(meter, 180, seed=1), neatly(five, 90, seed=1)):
        candidates = technical.taught(lessons).recognize(ink, count=100).candidates
        assert {(c.angle, c.mirrored) for c in candidates if c.label.endswith("meter")} == {(0, False)}
    assert (candidates[0].label, round(candidates[0].angle / 45)) == ("5", 2)


def test_real_circuit_symbols_are_read_at_any_angle(technical, real_data):
    drawings, rng = list(read_drawings(real_data / "mit_circuits/train.jsonl.gz")), np.random.default_rng(0)
    turned = [replace(d, strokes=tuple(rotate(d.strokes, rng.uniform(0, 360)))) for d in drawings]
    assert error(technical, drawings) < 8
    assert error(technical, turned) < error(technical, drawings) + 3
