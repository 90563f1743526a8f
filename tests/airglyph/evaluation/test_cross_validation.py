from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from airglyph.evaluation.cross_validation import SINGLE, Accuracy, cross_validate
from airglyph.evaluation.splits import stratified_split
from airglyph.recognizers.deep_elm.pixels import PixelRecognizer
from airglyph.recognizers.recognizer import Recognizer
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError


class NearestDot(Recognizer):
    """Ranks labels by how near their nearest training dot lies."""

    def _fit(self, drawings, labels):
        self.classes_ = np.unique(labels)
        places = np.concatenate([self._describe(drawing) for drawing in drawings])
        self.places_ = [places[labels == label] for label in self.classes_]

    def _describe(self, drawing):
        return drawing.strokes[0][0, :1]

    def _score(self, features):
        nearness = np.column_stack([1 / (1 + abs(features - places).min(axis=1)) for places in self.places_])
        return nearness / nearness.sum(axis=1, keepdims=True)


def dots(**places):
    return [Drawing((np.array([[x, 0.0]]),), label=label) for label, xs in places.items() for x in xs]


def slanted_lines(count=60):
    """Three labels whose angles overlap, so that some answers are wrong."""
    angles = np.random.default_rng(0).normal(np.arange(count) % 3 * 0.5, 0.25)
    return [
        Drawing((np.array([[0, 0], [np.cos(a), np.sin(a)]]),), label="abc"[n % 3], source=f"line {n}")
        for n, a in enumerate(angles)
    ]


def test_any_recogniser_is_scored_on_drawings_that_it_has_not_seen():
    drawings = dots(a=[0, 1, 12], b=[10, 10.5, 9.5])
    result = cross_validate(NearestDot(), drawings, np.array([0, 1, 2] * 2))
    assert result.accuracy == Accuracy(pytest.approx(500 / 6), 100)
    assert result.answers.confusions() == {("a", "a"): 2, ("a", "b"): 1, ("b", "b"): 3}
    assert result.answers.worst_mistakes(5) == [2]
    assert result.ensemble == {}


def test_a_label_missing_from_training_is_wrong_and_shifts_no_other():
    drawings = dots(a=[0], b=[10, 11], c=[20, 21])
    result = cross_validate(NearestDot(), drawings, np.array([0, 0, 1, 0, 1]))
    assert result.answers.candidates[:, 0].tolist() == list("bbbcc")
    assert result.accuracy == Accuracy(80, 80)


def test_the_sixth_candidate_is_outside_the_top_five():
    drawings = dots(a=[0, 100], b=[1, 1], c=[2, 2], d=[3, 3], e=[4, 4], f=[5, 5])
    assert cross_validate(NearestDot(), drawings, np.array([0, 1] * 6)).accuracy.top5 == pytest.approx(
        250 / 3
    )


def test_one_fit_gives_what_a_model_for_each_rule_would():
    drawings = slanted_lines()
    labels, split = np.array([d.label for d in drawings]), stratified_split(drawings, 2)
    recognizer = PixelRecognizer(hidden=(4,), members=5, rotations=False)
    ensemble = cross_validate(recognizer, drawings, split).ensemble
    for rule in ("mean", "max", "majority"):
        predicted = cross_val_predict(
            recognizer.set_params(combine=rule), drawings, labels, cv=PredefinedSplit(split)
        )
        assert ensemble[rule].top1 == pytest.approx(100 * np.mean(predicted == labels))
    assert ensemble[SINGLE].top1 < ensemble["mean"].top1


@pytest.mark.parametrize("row", [0, 1], ids=["tested first", "learned first"])
def test_empty_ink_is_named(row):
    drawings = slanted_lines(6)
    drawings[row] = replace(drawings[row], strokes=())
    with pytest.raises(InputError, match=f"^line {row}: "):
        cross_validate(PixelRecognizer(hidden=(4,)), drawings, np.arange(6) % 2)


@pytest.mark.parametrize(
    ("drawings", "cause"), [(dots(a=[0, 1]), "two labels"), (dots(a=[0], b=[1]), "only one drawing")]
)
def test_too_little_data_is_refused(drawings, cause):
    with pytest.raises(InputError, match=cause):
        cross_validate(NearestDot(), drawings, np.arange(2))
