"""The signature method, on simulated signatures unless a test says otherwise."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import eigh
from sklearn.model_selection import cross_val_score

from airglyph.evaluation.signatures import enrolled_share, features_and_owners, index_and_scan
from airglyph.recognizers.model_file import load_model, save_model
from airglyph.recognizers.signature.estimator import SignatureRecognizer, signature_features
from airglyph.recognizers.signature.gallery import Gallery
from airglyph.recognizers.signature.global_features import GLOBAL_FEATURES, global_features
from airglyph.recognizers.signature.index import Index
from airglyph.recognizers.signature.projection import DIMENSIONS, _discriminants
from airglyph.recognizers.signature.trace import Trace
from airglyph_capture.drawings import read_drawings
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError

NAN, INF = math.nan, math.inf
ODD_INK = {
    "one point ten times": [[[3, 4, t] for t in range(10)]],
    "one float step": [[[1.0, 1.0, 0], [math.nextafter(1, 2), 1.0, 9]]],
    "smallest floats": [[[0.0, 0.0, 0], [5e-324, 5e-324, 5e-324]]],
    "an empty stroke beside a real one": [[], [[0, 0, 0], [1, 1, 9]]],
    "NaN and infinity": [[[NAN, 0, 0], [0, 0, 9], [1, 2, INF], [2, 2, 30], [INF, -INF, 40]]],
    "colon": [[[0, 0, 0]], [[0, 1, 200]]],
    "horizontal": [[[0, 5, 0], [9, 5, 90]]],
    "vertical": [[[5, 0, 0], [5, 9, 90]]],
    "long thin rectangle": [[[0, 0, 0], [1e4, 0, 90], [1e4, 1, 99], [0, 1, 190], [0, 0, 199]]],
    "negative": [[[-9, -9, -90], [-5, -1, -50], [-1, -9, -10]]],
    "huge": [[[-1.7e308, 0, -1e299], [1.7e308, 1e308, 1e299]]],
    "a step back in time": [[[0, 0, 90], [1, 1, 50], [2, 0, 70]]],
}
UNTIMED = {
    "an image": Drawing(image=b"\x89PNG"),
    "no times": Drawing(as_strokes([[[0, 0], [1, 1]]])),
    "one point": Drawing(as_strokes([[[3, 4, 0]]])),
    "constant time": Drawing(as_strokes([[[0, 0, 7], [1, 1, 7]]])),
    "time running backwards": Drawing(as_strokes([[[0, 0, 9], [1, 1, 5], [2, 0, NAN]]])),
}


@pytest.fixture(scope="module")
def model(signatures):
    return SignatureRecognizer().fit(signatures(range(8), 6))


def features_of(strokes):
    return global_features(Trace.of(Drawing(as_strokes(strokes))))


def line(start, end, begin, finish, count=51):
    return np.linspace([*start, begin], [*end, finish], count)


def test_there_are_100_global_features_and_the_manual_names_them(signatures):
    names = list(global_features(Trace.of(signatures([0], 1)[0])))
    manual = Path(__file__).parents[3].joinpath("docs/methods/signatures.md").read_text("utf-8")
    assert len(names) == GLOBAL_FEATURES == 100
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_features_of_a_figure_whose_motion_is_known():
    features = features_of([line((1, 1), (3, 1), 0, 500), line((1, 2), (3, 2), 1500, 2000)])
    assert math.exp(features["duration"]) == pytest.approx(2)
    assert math.exp(features["pen-ups"]) == pytest.approx(2)
    assert features["pen-down share"] == pytest.approx(0.5, abs=0.02)
    assert features["time of 2nd pen-down"] == pytest.approx(0.75)
    assert features["angle, 1st to 2nd pen-down"] == pytest.approx(math.pi / 2)
    assert features["extent in y"] == pytest.approx(0.5, abs=0.01)
    assert features["time with -vx > 0, pen up"] ** 2 == pytest.approx(0.5, abs=0.03)
    assert math.exp(features["ink length / extent in x"]) == pytest.approx(2, abs=0.1)


def test_a_lifted_pen_moves_in_a_straight_line():
    trace = Trace.of(Drawing((line((1, 1), (3, 1), 0, 500), line((1, 2), (3, 2), 1500, 2000))))
    assert trace.velocity[trace.down == 0][5:-5] == pytest.approx(-1 + 0.5j)


def test_a_device_that_stamps_points_in_batches_gives_the_same_motion():
    strokes = line((1, 1), (3, 1), 0, 590, 60), line((1, 2), (3, 2), 900, 1490, 60)
    batched = [np.column_stack([s[:, :2], (s[:, 2] + 1) // 60 * 60]) for s in strokes]
    assert Trace.of(Drawing(tuple(batched))).times == pytest.approx(Trace.of(Drawing(strokes)).times)


def test_place_units_stray_dots_and_lost_tracking_change_nothing(signatures):
    (drawing,) = signatures([0], 1)
    first, second = (stroke * [1000, 1000, 1] + [9e4, 9e4, 1.7e12] for stroke in drawing.strokes)
    first = np.insert(first, 20, [0, 0, first[19, 2] + 5], axis=0)
    changed = Drawing((first, second, second[-1:] + np.array([5e4, 5e4, 300])))
    assert signature_features(changed) == pytest.approx(signature_features(drawing), abs=0.01)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(st.tuples(*[st.floats() | st.integers(0, 3)] * 3), max_size=7), max_size=4))
@pytest.mark.filterwarnings("error")
def test_any_ink_has_finite_features_or_is_refused(strokes):
    try:
        features = signature_features(Drawing(as_strokes(strokes)))
    except InputError:
        return
    assert np.isfinite(features).all()


def test_enrolled_people_are_named_and_strangers_are_unknown(model, signatures):
    known = signatures(range(8), 3, seed=1)
    answers = list(model.recognize_all(known))
    assert [answer.candidates[0].label for answer in answers] == [drawing.label for drawing in known]
    assert sum(answer.unknown for answer in answers) <= 6
    for answer in model.recognize_all(signatures(range(20, 30), 1)):
        assert answer.unknown
        assert len(answer.candidates) == 5
        assert answer.candidates[0].score < 0.5


def test_the_same_shape_in_another_rhythm_is_another_person(signatures):
    def hurried(drawing):
        strokes = (np.column_stack([s[:, :2], 30 * np.sqrt(s[:, 2] + 100)]) for s in drawing.strokes)
        return Drawing(tuple(strokes), label="copyist")

    own = signatures([0], 8)
    model = SignatureRecognizer().fit([*own[:3], *map(hurried, own[3:6])])
    assert model.predict([own[6], hurried(own[6])]).tolist() == ["p0", "copyist"]


@pytest.mark.parametrize("strokes", ODD_INK.values(), ids=ODD_INK)
def test_odd_ink_gets_candidates_and_can_be_enrolled(model, strokes):
    drawing = Drawing(as_strokes(strokes), label="odd")
    assert np.isfinite([c.score for c in model.recognize(drawing).candidates]).tolist() == [True] * 5
    assert model.taught([drawing]).predict([drawing]).tolist() == ["odd"]


@pytest.mark.parametrize("drawing", UNTIMED.values(), ids=UNTIMED)
def test_a_drawing_without_times_is_refused_with_the_cause(model, drawing):
    with pytest.raises(InputError, match=r"needs .*times") as refusal:
        model.recognize(drawing)
    assert refusal.value.code == "bad_drawing"
    with pytest.raises(InputError, match=r"line 9: .*times"):
        SignatureRecognizer().fit([replace(drawing, label="p", source="line 9")])


@pytest.mark.parametrize("strokes", [[], [[]], [[[NAN, 1, 0], [2, INF, 9]]]])
def test_ink_with_no_finite_point_is_refused(model, strokes):
    with pytest.raises(InputError) as refusal:
        model.recognize(Drawing(as_strokes(strokes)))
    assert refusal.value.code == "empty_drawing"


def test_a_model_of_one_signature_knows_strangers_and_can_grow(signatures):
    model = SignatureRecognizer().fit(signatures([0], 1))
    assert [a.unknown for a in model.recognize_all(signatures([0, 1], 1, seed=1))] == [False, True]
    grown = model.taught(signatures([1, 2], 2))
    assert grown.predict(signatures(range(3), 1, seed=1)).tolist() == ["p0", "p1", "p2"]
    assert model.enrolments() == {"p0": 1}


def test_removal_leaves_no_name_or_signature_in_the_file(model, signatures, tmp_path):
    def traces(recognizer):
        save_model(recognizer, tmp_path / "model")
        stored, index = (tmp_path / "model").read_bytes(), model.gallery_.index
        parts = [
            b'"p3"',
            "p3".encode("utf-32-le"),
            *(row.tobytes() for row in index.samples[index.owners == 3]),
        ]
        return {part in stored for part in parts}

    assert (traces(model), traces(model.without(["p3"]))) == ({True}, {False})
    removed, kept = load_model(tmp_path / "model").recognize_all(signatures([3, 4], 1))
    assert removed.unknown
    assert kept.candidates[0].label == "p4"


def test_removing_nobody_known_or_everybody_is_refused(model):
    with pytest.raises(InputError, match="'p9' is not enrolled"):
        model.without(["p1", "p9"])
    with pytest.raises(InputError, match="delete its file"):
        model.without(model.enrolments())


def test_clean_symbols_give_no_signature_away(model, signatures):
    symbols = model.taught(signatures([9], 1)).symbols_
    assert len({np.concatenate(symbol.lines).tobytes() for symbol in symbols}) == 1


def test_the_search_finds_what_the_scan_finds_however_small_its_range():
    rng = np.random.default_rng(0)
    centres, owners = rng.normal(0, 5, (200, 60)), np.repeat(np.arange(200), [600] + [5] * 199)
    index = Index.of(np.float32(centres[owners] + rng.normal(size=(len(owners), 60))), owners)
    for query, radius in zip(np.float32(centres[:40]), [0.01, 20] * 20, strict=True):
        found, exact = index.search(query, radius), index.scan(query)
        assert found.rows[found.distances.argmin()] == exact.rows[exact.distances.argmin()]
        assert found.distances.min() == pytest.approx(np.square(index.samples - query).sum(1).min(), 1e-3)


def test_scikit_learn_can_cross_validate_it(signatures):
    drawings = signatures(range(3), 2)
    assert cross_val_score(SignatureRecognizer(), drawings, [0, 0, 1, 1, 2, 2], cv=2).min() == 1


def test_real_marks_are_identified(real_data):
    features, owners = features_and_owners(list(read_drawings(real_data / "marks" / "train.jsonl.gz")))
    known = enrolled_share(owners, 80, seed=0)
    gallery = Gallery.fit(features[known], owners[known])
    index, scan = index_and_scan(gallery, gallery.projection(features[~known]), owners[~known])
    assert index.accuracy > max(95, scan.accuracy - 0.5)


@pytest.mark.parametrize("rows", [DIMENSIONS + 5, 300])
def test_the_axes_are_those_of_the_whole_eigenproblem(rows):
    rng = np.random.default_rng(0)
    root, scatter = rng.standard_normal((rows, 200)), rng.standard_normal((400, 200))
    within = scatter.T @ scatter / len(scatter)
    expected = eigh(root.T @ root, within)[1][:, : -DIMENSIONS - 1 : -1]
    assert np.abs(_discriminants(root, within)) == pytest.approx(np.abs(expected), abs=1e-5)
