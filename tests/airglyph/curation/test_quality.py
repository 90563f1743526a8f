from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airglyph.curation import predictions
from airglyph.curation.flags import Kind
from airglyph.curation.page import Thumbnail
from airglyph.curation.quality import inspect_dataset, inspect_drawings
from airglyph.ink.centre_line import draw_strokes
from airglyph.ink.geometry import bounds, into_box
from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Template
from airglyph.libraries.library import load_library
from airglyph_capture.datasets import Role, open_dataset
from airglyph_capture.drawings import read_drawings
from airglyph_protocol.drawing import Drawing, as_strokes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def simulated(labels="2346", writers=5, angles=(0, 0)):
    rng, symbols = np.random.default_rng(0), load_library("digits").symbols
    return [
        Drawing(
            Hand().draw(Template(symbols[label].forms[0]), rng, angle), None, label, f"P{w}", {"angle": angle}
        )
        for w in range(writers)
        for label in labels
        for angle in angles
    ]


def flags_of(drawings):
    return inspect_drawings(enumerate(drawings, 1)).flags


def found(drawings):
    return [(flag.number, flag.kind) for flag in flags_of(drawings)]


def picture(strokes, centre=(60, 60)):
    canvas = np.full((120, 120), 255, np.uint8)
    draw_strokes(canvas, into_box(strokes, np.array(centre), 90), [0], 3, cv2.LINE_AA)
    return cv2.imencode(".png", canvas)[1].tobytes()


@pytest.fixture(scope="module")
def honest():
    return simulated()


def test_sound_drawings_get_no_flag(honest):
    inspection = inspect_drawings(enumerate(honest))
    assert (inspection.flags, inspection.notes, inspection.by_writer) == ([], [], True)
    assert [sample.predicted for sample in inspection.samples] == [drawing.label for drawing in honest]


def test_drawings_without_ink_are_empty():
    blank = cv2.imencode(".png", np.full((40, 40), 255, np.uint8))[1].tobytes()
    nothing = [[], [[]], [[[None, None]]]]
    drawings = [*(Drawing(as_strokes(s)) for s in nothing), Drawing(image=blank), Drawing(image=b"junk")]
    assert found(drawings) == [(number, Kind.EMPTY) for number in range(1, 6)]


@pytest.mark.parametrize(("side", "name"), list(enumerate(["left", "top", "right", "bottom"])))
def test_ink_at_an_edge_of_the_area_is_cut_off(honest, side, name):
    tight = np.concatenate(bounds(honest[0].strokes))
    area = (tight + np.array([-0.05, -0.05, 0.05, 0.05])).tolist()
    assert not flags_of([replace(honest[0], extra={"area": area})])
    area[side] = tight[side]
    (flag,) = flags_of([replace(honest[0], extra={"area": area})])
    assert (flag.kind, flag.reason) == (Kind.CUT_OFF, f"ink reaches the {name} edge of the drawing area")


def test_an_image_is_cut_off_unless_the_set_is_cropped_that_way(honest):
    inside, beyond = ([Drawing(image=picture(d.strokes, (60, y))) for d in honest[:12]] for y in (60, 35))
    assert found([*inside[:11], beyond[11]]) == [(12, Kind.CUT_OFF)]
    cropped = inspect_drawings(enumerate(beyond))
    assert not cropped.flags
    assert "12 of 12 images" in cropped.notes[0]


def test_tracking_loss_shows_in_the_key_the_points_or_the_poses(honest):
    stroke = max(honest[0].strokes, key=len)
    poses = np.column_stack([stroke[:, :2], np.ones((len(stroke), 5))])

    def reasons(stroke=stroke, **extra):
        return [flag.reason for flag in flags_of([Drawing((stroke,), extra=extra)])]

    def spoilt(table, rows, by):
        table = table.copy()
        table[rows, :2] += by
        return table

    assert not reasons(raw=[stroke.tolist()], controller=[poses.tolist()], tracking_lost=[])
    assert reasons(tracking_lost=[0]) == ["tracking was lost in stroke 1"]
    assert reasons(spoilt(stroke, 20, 1)) == ["the pen jumps in stroke 1"]
    assert reasons(spoilt(stroke, 20, np.nan)) == ["the pen has no position in part of stroke 1"]
    assert reasons(raw=[spoilt(stroke, 20, 1).tolist()]) == ["the unfiltered pen jumps in stroke 1"]
    assert reasons(controller=[spoilt(poses, np.s_[20:], 0.3).tolist()]) == [
        "the controller jumps in stroke 1"
    ]
    assert reasons(head=[None, spoilt(poses, 9, 0.3).tolist()]) == ["the headset jumps in stroke 2"]


def test_corners_and_thinned_straight_runs_are_no_jumps():
    thinned = [[x, 0] for x in (*range(10), *range(200, 210))]
    assert not flags_of(
        [Drawing(as_strokes([line])) for line in (thinned, [[0, 0], [1, 0], [1, 90], [2, 90]])]
    )


def test_copies_name_the_first_drawing_even_when_moved_scaled_and_rounded(honest):
    moved = replace(honest[3], strokes=tuple(np.rint(s[:, :2] * 2000 + 50) for s in honest[3].strokes))
    flags = flags_of([*honest[:6], honest[1], moved, honest[1]])
    assert [(flag.number, flag.original, flag.reason.split(" copy")[0]) for flag in flags] == [
        (7, 2, "an exact"),
        (8, 4, "a near"),
        (9, 2, "an exact"),
    ]


def test_a_resized_jpeg_is_a_copy_of_its_image(honest):
    images = [picture(drawing.strokes) for drawing in honest[:6]]
    larger = cv2.resize(cv2.imdecode(np.frombuffer(images[2], np.uint8), 0), (200, 200))
    images += [cv2.imencode(".jpg", larger)[1].tobytes(), images[0]]
    flags = flags_of(Drawing(image=image) for image in images)
    assert [(flag.number, flag.original) for flag in flags] == [(7, 3), (8, 1)]


def test_honest_repeats_of_simple_symbols_are_no_copies():
    def dash(x, y):
        return [[x + step, y] for step in range(40)]

    dots = [[[[0, 0]]]] * 3
    dashes = [[dash(0, y)] for y in range(3)]
    equals = [[dash(x, 0), dash(x, 20)] for x in range(3)]
    assert not flags_of(Drawing(as_strokes(strokes)) for strokes in dots + dashes + equals)


@pytest.mark.parametrize("writer", ["keep", "one", None])
def test_a_wrong_label_is_flagged_with_the_likelier_one(honest, writer):
    drawings = [drawing if writer == "keep" else replace(drawing, writer=writer) for drawing in honest]
    drawings[0] = replace(drawings[0], label="4")
    inspection = inspect_drawings(enumerate(drawings, 1))
    assert [(flag.number, flag.kind, flag.likelier) for flag in inspection.flags] == [(1, "mislabelled", "2")]
    assert inspection.by_writer == (writer == "keep")


def test_drawings_with_no_writer_are_checked_beside_those_with_one(honest):
    drawings = [replace(d, writer=None) if d.label == "6" else d for d in honest]
    inspection = inspect_drawings(enumerate(drawings))
    assert inspection.by_writer
    assert [sample.predicted for sample in inspection.samples] == [drawing.label for drawing in honest]


def test_a_copy_under_another_label_says_so(honest):
    (flag,) = flags_of([honest[0], replace(honest[0], label="7")])
    assert flag.reason == "an exact copy of drawing 1, which is labelled 2"


def test_a_lone_dot_is_empty_unless_it_is_the_symbol(honest):
    dot = Drawing(as_strokes([[[0.5, 0.5], [0.501, 0.5]]]), label="2", extra={"area": [0, 0, 1, 1]})
    assert found([*honest[:2], dot, *[replace(dot, label=".")] * 2]) == [(3, Kind.EMPTY)]


def test_a_lone_dot_is_shown_as_one():
    tap = as_strokes([[[0.5, 0.5], [0.501, 0.5]]])
    assert Thumbnail.of(Drawing(tap, extra={"area": [0, 0, 1, 1]}), 96).outline == "M49.5,50.0 50.5,50.0h0"
    assert Thumbnail.of(Drawing(tap), 96).outline == "M0.0,50.0 100.0,50.0h0"


def test_a_writer_cannot_vouch_for_their_own_mistake():
    drawings = simulated(angles=(0,) * 6)
    drawings[:6] = [replace(drawing, label="4") for drawing in drawings[:6]]
    assert sorted(found(drawings)) == [(number, Kind.MISLABELLED) for number in range(1, 7)]


def test_drawings_are_turned_back_by_the_prompts_angle():
    drawings = simulated("69", angles=(0, 90, 180, 270))
    inspection = inspect_drawings(enumerate(drawings))
    assert [sample.predicted for sample in inspection.samples] == [drawing.label for drawing in drawings]


def test_a_large_set_is_checked_in_parts(monkeypatch):
    monkeypatch.setattr(predictions, "WHOLE", 90)
    monkeypatch.setattr(predictions, "PART", 90)
    drawings = simulated(writers=20)
    drawings[70] = replace(drawings[70], label="3")
    inspection = inspect_drawings(enumerate(drawings))
    assert [(flag.number, flag.likelier) for flag in inspection.flags] == [(70, "6")]
    assert not inspection.notes


def test_labels_that_cannot_be_checked_get_a_note_and_no_flag(honest):
    for drawings, note in [
        ([d for d in honest if d.label == "2"], "one label"),
        ([replace(d, label=None) for d in honest], "no labels"),
        (honest[:5], "5 of 5 drawings were not checked"),
        ([*honest[1:], replace(honest[0], label="rare")], "1 of 40 drawings were not checked"),
    ]:
        inspection = inspect_drawings(enumerate(drawings))
        assert not inspection.flags
        assert note in " ".join(inspection.notes)


def test_only_drawings_in_use_are_inspected_under_their_present_labels(honest):
    with open_dataset("set", create=True) as dataset:
        with dataset.transaction():
            for drawing in [replace(honest[0], label="4"), *honest[1:], Drawing()]:
                dataset.add(drawing)
            dataset.add(Drawing(), Role.PRACTICE)
        assert [flag.number for flag in inspect_dataset(dataset).flags] == [41, 1]
        dataset.exclude([41], "empty")
        dataset.relabel([1], "2")
        assert not inspect_dataset(dataset).flags


VALUES = st.recursive(st.none() | st.floats() | st.integers() | st.text(max_size=2), st.lists, max_leaves=8)
KEYS = ["angle", "area", "raw", "controller", "head", "tracking_lost", "pen", "distance", "duration_ms"]
STROKES = st.lists(st.lists(st.tuples(st.floats(), st.floats(), st.floats()), max_size=20), max_size=3)


@settings(max_examples=60)
@given(STROKES, st.dictionaries(st.sampled_from(KEYS), VALUES))
def test_any_ink_with_any_extra_keys_is_inspected(strokes, extra):
    drawing = Drawing(as_strokes(strokes), label="a", extra=extra)
    has_ink = any(np.isfinite(point[:2]).all() for stroke in strokes for point in stroke)
    assert ((1, Kind.EMPTY) not in found([drawing])) == has_ink


def test_swapped_labels_are_found_among_real_icons(real_data):
    drawings = list(read_drawings(real_data / "nicicon" / "train.jsonl.gz"))[::2]
    labels = sorted({drawing.label for drawing in drawings})
    swapped = set(range(0, len(drawings), 33))
    for row in swapped:
        drawings[row] = replace(drawings[row], label=labels[labels.index(drawings[row].label) - 1])
    flagged = {flag.number for flag in inspect_drawings(enumerate(drawings)).flags}
    assert len(flagged & swapped) >= 0.85 * max(len(flagged), len(swapped))
