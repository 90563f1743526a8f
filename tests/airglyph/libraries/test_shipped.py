import string
import tomllib
from functools import cache
from importlib.resources import files
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial import KDTree

from airglyph.libraries.library import load_library

LABELS = {
    "logic": ["and", "or", "not", "nand", "nor", "xor", "xnor"],
    "flowchart": ["process", "decision", "data", "terminator", "connector", "arrow"],
    "digits": list(string.digits),
    "letters": list(string.ascii_lowercase),
}
DRAWN = ["electrical", "floorplan", *LABELS]
SAME_PICTURE = 0.03
"""Two forms are one picture if neither strays further from the other, as a fraction of their size."""

library = cache(load_library)


def picture(form):
    """Evenly spread points on the ink, as `x + iy`, centred and scaled to a size of 1."""
    pieces = []
    for stroke in form:
        path = stroke[:, 0] + 1j * stroke[:, 1]
        along = np.r_[0, np.abs(np.diff(path)).cumsum()]
        pieces.append(np.interp(np.linspace(0, along[-1], int(along[-1] / 2) + 2), along, path))
    points = np.concatenate(pieces).view(float).reshape(-1, 2)
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.ptp(points, axis=0).max()
    return points[:, 0] + 1j * points[:, 1]


def poses(symbol, points):
    """A search tree for each quarter turn and mirror image that the symbol allows, upright first."""
    sides = [points, -points.conj()] if symbol.mirror else [points]
    turned = [side * 1j**quarter for side in sides for quarter in range(4 if symbol.turn else 1)]
    return [KDTree(np.column_stack([pose.real, pose.imag])) for pose in turned]


def alike(one, other):
    return all(
        np.isfinite(a.query(b.data, distance_upper_bound=SAME_PICTURE)[0]).all()
        for a, b in [(one, other), (other, one)]
    )


@pytest.mark.parametrize("name", LABELS)
def test_a_library_has_the_promised_labels(name):
    assert list(library(name).symbols) == LABELS[name]


@pytest.mark.parametrize("name", DRAWN)
def test_every_svg_is_a_form_of_one_symbol(name):
    folder = files("airglyph.libraries") / name
    symbols = tomllib.loads((folder / "library.toml").read_text(encoding="utf-8"))["symbols"]
    listed = [
        form if isinstance(form, str) else form["file"]
        for symbol in symbols.values()
        for form in symbol["forms"]
    ]
    assert sorted(listed) == sorted(file.name for file in folder.iterdir() if file.name.endswith(".svg"))


@pytest.mark.parametrize("name", DRAWN)
def test_every_form_lies_inside_the_shared_view_box(name):
    for symbol in library(name).symbols.values():
        for number, form in enumerate(symbol.forms):
            assert np.abs(np.concatenate(form)).max() < 59, (symbol.label, number)


@pytest.mark.parametrize("name", ["technical", *LABELS])
def test_no_form_is_a_copy_of_another_at_any_quarter_turn_it_allows(name):
    forms = {
        (symbol.label, number): poses(symbol, picture(form))
        for symbol in library(name).symbols.values()
        for number, form in enumerate(symbol.forms)
    }
    copies = [
        (first, second)
        for (first, ones), (second, others) in combinations(forms.items(), 2)
        if any(alike(ones[0], pose) for pose in others)
    ]
    assert copies == []


def test_symbols_that_change_meaning_when_turned_or_mirrored_stay_upright():
    upright = [
        *library("digits").symbols.values(),
        *library("letters").symbols.values(),
        *(library("electrical").symbols[label] for label in ("ammeter", "voltmeter")),
        *(library("flowchart").symbols[label] for label in ("process", "decision")),
    ]
    assert [symbol.label for symbol in upright if symbol.turn or symbol.mirror] == []


def test_the_clean_letters_share_their_guide_lines():
    ascender, x_line, baseline, descender = -50, -22, 22, 50
    for label, symbol in library("letters").symbols.items():
        heights = np.concatenate(symbol.forms[0])[:, 1]
        top = ascender if label in "bdfhkl" else -40 if label in "ijt" else x_line
        bottom = descender if label in "gjpqy" else baseline
        assert (heights.min(), heights.max()) == pytest.approx((top, bottom), abs=1), label


def test_the_shipped_libraries_can_all_be_combined(make_library):
    combined = load_library(make_library(f"format = 1\ninclude = {DRAWN}"))
    assert len(combined.symbols) == sum(len(library(name).symbols) for name in DRAWN)
