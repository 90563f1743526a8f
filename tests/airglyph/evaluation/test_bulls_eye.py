import numpy as np
import pytest

from airglyph.evaluation import bulls_eye as module
from airglyph.evaluation.bulls_eye import bulls_eye
from airglyph.recognizers.retrieval.retriever import Retriever
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError


class OnALine(Retriever):
    def describe(self, drawings):
        return np.array([drawing.extra["at"] for drawing in drawings])

    def _fit(self, descriptions):
        self.places_ = descriptions

    def _distances(self, query):
        return np.abs(self.places_ - query.extra["at"]) / 100


def placed(labels, places, writers=None):
    return [
        Drawing(label=label, writer=writer, extra={"at": at})
        for label, at, writer in zip(labels, places, writers or [None] * len(labels), strict=True)
    ]


def test_the_curve_and_score_match_a_case_worked_on_paper():
    # Hits by rank. a at 0: 1 0 1 0; a at 1: 1 0 1 0; a at 7: 0 1 1 0; b at 3: 0 0 0 1; b at 20: 0 1 0 0.
    result = bulls_eye(OnALine(), placed("aabab", [0, 1, 3, 7, 20]))
    assert result.queries == 5
    assert result.curve == pytest.approx([100 * 2 / 5, 100 * 4 / 8, 100 * 7 / 8, 100])
    assert result.score == pytest.approx(100 * 7 / 8)


def test_perfect_retrieval_is_100_throughout_and_a_lone_label_is_no_query():
    result = bulls_eye(OnALine(), placed("aaabbc", [0, 1, 2, 50, 51, 99]))
    assert (result.queries, result.curve, result.score) == (5, [100] * 4, 100)


def test_by_writer_a_query_cannot_find_its_own_writers_drawings():
    drawings = placed("aabbaabb", [0, 1, 40, 41, 43, 44, 3, 4], "ppppqqqq")
    assert bulls_eye(OnALine(), drawings).curve[0] == 100
    assert bulls_eye(OnALine(), drawings, by_writer=True).curve[0] == 0


def test_queries_of_a_large_set_are_sampled(monkeypatch):
    monkeypatch.setattr(module, "MAX_QUERIES", 3)
    assert bulls_eye(OnALine(), placed("ab" * 5, range(10))).queries == 3


@pytest.mark.parametrize(
    ("labels", "writers", "cause"),
    [("ab", "pq", "two drawings of one label"), ("aa", None, "writer"), (["a", None], "pq", "no label")],
)
def test_drawings_that_cannot_be_tested_are_refused(labels, writers, cause):
    with pytest.raises(InputError, match=cause):
        bulls_eye(OnALine(), placed(labels, [0, 1], writers), by_writer=True)
