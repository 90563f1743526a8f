import pickle
from dataclasses import replace

import numpy as np
import pytest

from airglyph.ink.geometry import rotate
from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Template
from airglyph.ink.simulated_board import screenshot
from airglyph.recognizers.kernel_elm import from_writers, solving
from airglyph.recognizers.kernel_elm.encoder import SHIPPED, SIZE, in_poses, shipped_encoder
from airglyph.recognizers.kernel_elm.estimator import KernelELMRecognizer
from airglyph.recognizers.kernel_elm.features import Features, Sketch
from airglyph.recognizers.kernel_elm.kernel import kernel_matrix, pose_weights
from airglyph.recognizers.kernel_elm.parities import Parities
from airglyph.recognizers.kernel_elm.poses import POSES, Orientation, pose_orientations
from airglyph.recognizers.kernel_elm.readout import one_hot
from airglyph.recognizers.methods import Method, MethodName, Turn
from airglyph.recognizers.model_file import load_model, save_model
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError

GLYPHS = {
    "F": [[[6, 0], [0, 0], [0, 10]], [[0, 4], [4, 4]]],
    "flag": [[[0, 10], [0, 0], [6, 2.5], [0, 5]]],
    "four": [[[5, 10], [5, 0], [0, 7], [7, 7]]],
    "house": [[[0, 10], [0, 4], [4, 0], [8, 4], [8, 10], [0, 10]]],
    "stairs": [[[0, 9], [3, 9], [3, 6], [6, 6], [6, 3], [9, 3], [9, 0]]],
}
STAR = [[[5, 0], [8, 9], [0, 3.5], [10, 3.5], [2, 9], [5, 0]]]


def drawn(strokes, count, seed, label=None, angle=0, mirrored=False):
    """Simulated drawings, each by another writer."""
    rng, template = np.random.default_rng(seed), Template(as_strokes(strokes))
    return [
        Drawing(Hand.random(rng).draw(template, rng, angle, mirrored), label=label, writer=f"w{number}")
        for number in range(count)
    ]


def glyphs(count, seed):
    return [d for label, strokes in GLYPHS.items() for d in drawn(strokes, count, seed, label)]


def features_of(drawings, moving=False):
    return Features.of(list(map(Sketch.of, drawings)), shipped_encoder(), moving)


def degrees_between(first, second):
    return abs((first - second + 180) % 360 - 180)


@pytest.fixture(scope="module")
def model():
    return KernelELMRecognizer().fit(glyphs(10, seed=0))


def test_the_encoder_is_within_its_size_limit():
    assert SHIPPED.stat().st_size <= 5_000_000


@pytest.mark.parametrize("pose", range(POSES))
def test_one_pass_gives_the_features_of_every_pose(pose):
    (drawing,) = drawn(GLYPHS["F"], 1, seed=1)
    angles, mirrored = pose_orientations()
    flipped = [stroke[:, :2] * [-1 if mirrored[pose, 0] else 1, 1] for stroke in drawing.strokes]
    actual = features_of([Drawing(tuple(rotate(flipped, angles[pose, 0])))]).shapes[0]
    cosines = in_poses(features_of([drawing]).shapes)[0] @ actual
    assert cosines.argmax() == pose
    assert cosines[pose] > 0.98


def test_orientations_compose_and_undo():
    rng = np.random.default_rng(0)

    def apply(orientation, z):
        return (-np.conj(z) if orientation.mirrored else z) * np.exp(1j * np.radians(orientation.angle))

    for _ in range(50):
        first, second = (Orientation(rng.uniform(0, 360), bool(rng.integers(2))) for _ in range(2))
        assert apply(second.after(first), 1 + 2j) == pytest.approx(apply(second, apply(first, 1 + 2j)))
        assert apply(first.undone(), apply(first, 1 + 2j)) == pytest.approx(1 + 2j)


@pytest.mark.parametrize("moving", [False, True])
@pytest.mark.parametrize("turned", [0, 0.25, 1])
def test_the_kernel_is_symmetric_and_positive(moving, turned):
    features = features_of(glyphs(6, seed=2), moving)
    gram = kernel_matrix(features, features, pose_weights(turned))
    np.testing.assert_allclose(gram, gram.T, atol=1e-4)
    assert np.linalg.eigvalsh(gram).min() > -1e-4


@pytest.mark.parametrize(("queries", "exemplars"), [(1, 1), (1, 64), (3, 65), (20, 130)])
def test_cosines_by_parity_are_those_of_each_pose_in_turn(queries, exemplars):
    rng = np.random.default_rng(0)
    asking, known = (rng.standard_normal((rows, SIZE), np.float32) / 16 for rows in (queries, exemplars))
    np.testing.assert_allclose(Parities(known).cosines(asking), in_poses(asking) @ known.T, atol=1e-6)


@pytest.mark.parametrize("turned", [0, 0.25])
def test_outputs_in_every_pose_are_those_of_the_posed_drawing(model, turned):
    weights = np.tile(pose_weights(turned), (len(GLYPHS), 1)).T
    weights[5:6, 0] = 0  # so that the order of two poses matters
    readout, features = replace(model.readout_, weights=weights), features_of(glyphs(1, seed=3))
    expected, _ = readout.compare(Features.of_shapes(in_poses(features.shapes).reshape(-1, SIZE)))
    np.testing.assert_allclose(
        readout.outputs_in_poses(features).reshape(expected.shape), expected, atol=1e-4
    )


def test_held_out_outputs_survive_a_kernel_that_rounding_makes_singular(monkeypatch):
    monkeypatch.setattr(solving, "ridge_for", lambda rows: 0.0)
    copies = features_of(glyphs(1, seed=2))[np.arange(40) % 5]
    Y = one_hot(np.arange(40) % 5, 5)
    _, held_out = solving.solve_and_hold_out(copies, Y, pose_weights(0.25), np.arange(40))
    np.testing.assert_allclose(held_out, Y, atol=0.2)


def test_held_out_outputs_are_those_of_a_model_fitted_without_the_group():
    features, weights = features_of(glyphs(6, seed=2)), pose_weights(0.25)
    Y, groups = one_hot(np.arange(5).repeat(6), 5), np.arange(30) % 3
    _, held_out = solving.solve_and_hold_out(features, Y, weights, groups)
    kept = groups != 1
    refitted = kernel_matrix(features[~kept], features[kept], weights) @ solving.solve(
        features[kept], Y[kept], weights
    )
    np.testing.assert_allclose(held_out[~kept], refitted, atol=1e-3)


def test_more_drawings_than_fit_in_one_matrix_are_learned_a_block_at_a_time(monkeypatch):
    monkeypatch.setattr(solving, "EXACT_ROWS", 40)
    monkeypatch.setattr(solving, "_BLOCK", 30)
    monkeypatch.setattr(from_writers, "_CHOOSING_ROWS", 40)
    test = glyphs(10, seed=4)
    answers = list(KernelELMRecognizer().fit(glyphs(30, seed=3)).recognize_all(test))
    assert [a.candidates[0].label for a in answers] == [d.label for d in test]
    assert np.mean([a.unknown for a in answers]) <= 0.2


def test_one_drawing_a_label_is_enough():
    test = glyphs(10, seed=6)
    assert KernelELMRecognizer().fit(glyphs(1, seed=5)).score(test, [d.label for d in test]) >= 0.96


@pytest.mark.parametrize(
    ("angle", "mirrored"), [(0, False), (90, False), (135, False), (180, True), (315, True)]
)
def test_a_turned_drawing_is_recognised_with_its_angle(model, angle, mirrored):
    for drawing in drawn(GLYPHS["F"], 3, 7, angle=angle, mirrored=mirrored):
        best = model.recognize(drawing).candidates[0]
        assert (best.label, best.mirrored) == ("F", mirrored)
        assert degrees_between(best.angle, angle) < 10


def test_labels_that_differ_only_by_a_turn_stay_apart():
    def both(count, seed):
        return drawn(GLYPHS["flag"], count, seed, "up") + drawn(
            GLYPHS["flag"], count, seed, "down", angle=180
        )

    test = both(10, seed=9)
    assert KernelELMRecognizer().fit(both(1, seed=8)).score(test, [d.label for d in test]) == 1


def test_turn_overrides_the_orientations_seen():
    turned = drawn(GLYPHS["F"], 5, 10, angle=110)
    free = list(KernelELMRecognizer("any").fit(glyphs(5, 0)).recognize_all(turned))
    assert [(a.candidates[0].label, a.unknown) for a in free] == [("F", False)] * 5
    assert all(degrees_between(a.candidates[0].angle, 110) < 20 for a in free)
    fixed = list(KernelELMRecognizer("none").fit(glyphs(5, 0)).recognize_all(turned))
    assert [(a.candidates[0].angle, a.unknown) for a in fixed] == [(0, True)] * 5


def test_an_untaught_symbol_is_unknown_and_scores_low(model):
    for answer in model.recognize_all(drawn(STAR, 5, 11)):
        assert answer.unknown
        assert len(answer.candidates) == 5
        assert answer.candidates[0].score < 0.5


def test_strokes_and_images_may_be_mixed_in_a_batch_and_in_training(model):
    rng = np.random.default_rng(0)
    mixed = [
        Drawing(image=screenshot(d.strokes, rng), label=d.label) if number % 3 else d
        for number, d in enumerate(glyphs(2, seed=12))
    ]
    labels = [d.label for d in mixed]
    assert model.predict(mixed).tolist() == labels
    assert KernelELMRecognizer().fit(mixed).predict(glyphs(2, seed=13)).tolist() == labels


def test_one_lesson_teaches_a_symbol_and_harms_no_other(model):
    taught = model.taught(drawn(STAR, 1, 14, "star"))
    stars = list(taught.recognize_all(drawn(STAR, 10, 15)))
    assert {a.candidates[0].label for a in stars} == {"star"}
    assert sum(a.unknown for a in stars) <= 2
    assert taught.symbol("star").lines
    test = glyphs(5, seed=16)
    assert taught.predict(test).tolist() == [d.label for d in test]
    assert model.symbol("star") is None


def test_lessons_give_the_same_model_one_by_one_as_together_and_from_a_file(model, tmp_path):
    lessons, test = drawn(STAR, 2, 14, "star") + drawn(GLYPHS["four"], 1, 1, "flag"), glyphs(2, seed=17)
    together = model.taught(lessons)
    expected = together.predict_proba(test)
    np.testing.assert_allclose(
        model.taught(lessons[:1]).taught(lessons[1:]).predict_proba(test), expected, atol=1e-3
    )
    save_model(together, tmp_path / "model")
    np.testing.assert_array_equal(load_model(tmp_path / "model").predict_proba(test), expected)


def test_a_lesson_drawn_at_a_slant_keeps_the_angles_right(model):
    lesson, *others = drawn(GLYPHS["F"], 4, 19, "F", angle=45)
    for answer in model.taught([lesson]).recognize_all([lesson, *others]):
        assert degrees_between(answer.candidates[0].angle, 45) < 10


def test_a_label_with_one_example_is_not_held_to_the_threshold_of_the_rest():
    model = KernelELMRecognizer().fit(glyphs(20, seed=0) + drawn(STAR, 1, 14, "star"))
    assert model.calibrations_[True].threshold > 0.4
    assert not any(answer.unknown for answer in model.recognize_all(drawn(STAR, 20, 15)))


def test_copies_and_unnamed_writers_do_not_make_the_model_strict():
    drawings = [replace(d, writer=None) for d in glyphs(3, seed=0)]
    once, twice = (KernelELMRecognizer().fit(drawings * n).calibrations_[True].threshold for n in (1, 2))
    assert max(once, twice) <= 0.3


def test_labels_that_are_numbers_stay_numbers_after_a_lesson():
    drawings = glyphs(2, seed=0)
    taught = KernelELMRecognizer().fit(drawings, np.arange(5).repeat(2)).taught(drawn(STAR, 1, 14, "star"))
    assert taught.predict([drawings[-1], *drawn(STAR, 1, 15)]).tolist() == [4, "star"]


def test_a_lesson_without_ink_names_itself(model):
    with pytest.raises(InputError, match=r"lesson 7: .*empty"):
        model.taught([replace(glyphs(1, 0)[0], strokes=(), source="lesson 7")])


def test_a_fitted_model_can_go_to_another_process_as_joblib_sends_it(model):
    test = glyphs(1, seed=18)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(model)).predict_proba(test), model.predict_proba(test)
    )


def test_a_setting_of_another_method_is_refused():
    with pytest.raises(InputError, match="gives no angles"):
        Method(MethodName.DEEP_ELM, turn=Turn.ANY)
    with pytest.raises(InputError, match="settings of deep-elm"):
        Method(members=3)


def test_an_encoder_that_is_given_the_wrong_input_raises_what_loading_a_model_catches():
    with pytest.raises(ValueError, match="cannot be run"):
        shipped_encoder()(np.zeros((1, 8, 8), np.float32))
