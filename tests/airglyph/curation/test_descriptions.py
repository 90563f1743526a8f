from dataclasses import replace

import numpy as np
import pytest

from airglyph.curation.descriptions import kept_descriptions
from airglyph.progress import tracked_by
from airglyph.recognizers.retrieval.by_inner_distance import InnerDistanceRetriever
from airglyph.recognizers.retrieval.methods import Retrieval
from airglyph_protocol.drawing import Drawing, as_strokes

POINTS = [[1, 1], [5, 9], [9, 1], [9, 9]]
DRAWINGS = [Drawing(as_strokes([POINTS])), Drawing(as_strokes([POINTS[:3]]))]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AIRGLYPH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def described_anew(retriever, drawings):
    """Whether the work was done. Either way the rows must be right."""
    work = []
    with tracked_by(lambda steps, name: work.append(name) or steps):
        rows = kept_descriptions(retriever, drawings)
    assert np.array_equal(rows, retriever.describe(drawings))
    return bool(work)


@pytest.mark.parametrize("method", Retrieval)
def test_the_same_ink_is_described_once_whatever_its_labels(method):
    assert described_anew(method.build(), DRAWINGS)
    assert not described_anew(method.build(), [replace(drawing, label="new") for drawing in DRAWINGS])


def test_other_ink_or_settings_take_the_place_of_what_was_kept(cache):
    lifted = [Drawing(as_strokes([POINTS[:2], POINTS[2:]])), DRAWINGS[1]]
    for drawings in (DRAWINGS, lifted, lifted[::-1], DRAWINGS):
        assert described_anew(InnerDistanceRetriever(), drawings)
    assert described_anew(InnerDistanceRetriever(points=32), DRAWINGS)
    assert len(list(cache.iterdir())) == 1


@pytest.mark.parametrize(
    "damage", [lambda kept: b"", lambda kept: kept[:-99], lambda kept: kept[:999] + b"\xff" + kept[1000:]]
)
def test_a_damaged_cache_is_made_again(cache, damage):
    kept_descriptions(retriever := InnerDistanceRetriever(), DRAWINGS)
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert described_anew(retriever, DRAWINGS)
    assert not described_anew(retriever, DRAWINGS)


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file in the folder's place")
    assert described_anew(InnerDistanceRetriever(), DRAWINGS)
