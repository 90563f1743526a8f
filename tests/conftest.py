import os
from pathlib import Path
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import settings

from airglyph.evaluation.poses_rig import Rig, why_no_rig
from airglyph.ink.cleaning import clean
from airglyph.ink.geometry import spread
from airglyph.ink.tracing import lines_of
from airglyph.recognizers.early.follower import Follower, Guess
from airglyph.recognizers.early.glimpse import Box
from airglyph.recognizers.recognizer import Recognizer
from airglyph_capture.boards import open_boards
from airglyph_protocol.candidates import Candidate
from airglyph_protocol.drawing import Drawing, as_strokes

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """Fitted libraries are shared by the whole run, and nothing touches the user's cache or data."""
    with pytest.MonkeyPatch.context() as patch:
        own = tmp_path_factory.getbasetemp()
        run = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
        patch.setenv("AIRGLYPH_CACHE", os.environ.get("AIRGLYPH_TEST_CACHE") or str(run / "cache"))
        patch.setenv("AIRGLYPH_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def _empty_boards(tmp_path_factory, monkeypatch):
    """Each test's servers have a data folder of their own, which they make if they need it."""
    monkeypatch.setenv("AIRGLYPH_DATA_DIR", str(tmp_path_factory.getbasetemp() / "boards" / uuid4().hex))


@pytest.fixture(scope="session")
def real_data():
    """The folder of real drawings."""
    if not os.environ.get("AIRGLYPH_DATA"):
        pytest.skip("AIRGLYPH_DATA is unset, so there are no real drawings")
    return Path(os.environ["AIRGLYPH_DATA"])


@pytest.fixture
def store():
    """A board store in memory."""
    with open_boards(None) as store:
        yield store


@pytest.fixture(scope="session")
def rig(tmp_path_factory):
    """The headless rig, built once."""
    if reason := why_no_rig():
        pytest.skip(f"{reason}; run `python tasks.py test`")
    return Rig.build(tmp_path_factory.mktemp("rig"))


class Nearest(Recognizer):
    """Answers with the label of the nearest drawing, by chamfer distance. It learns unless told not to."""

    learns = True

    def _fit(self, drawings, labels):
        self.drawings_, self.labels_, self.classes_ = drawings, labels, np.unique(labels)
        self.points_ = np.stack([self._describe(drawing) for drawing in drawings])

    def _describe(self, drawing):
        return spread(clean(lines_of(drawing)), 32)

    def _score(self, features):
        gaps = np.linalg.norm(np.array(features)[:, None, :, None] - self.points_[None, :, None], axis=-1)
        likeness = np.exp(-gaps.min(axis=2).mean(axis=2) - gaps.min(axis=3).mean(axis=2))
        scores = np.stack([likeness[:, self.labels_ == label].max(axis=1) for label in self.classes_], 1)
        return scores / scores.sum(axis=1, keepdims=True)

    def taught(self, lessons):
        if not self.learns:
            return super().taught(lessons)
        return Nearest().fit([*self.drawings_, *lessons], symbols={s.label: s for s in self.symbols_})


class Foreteller:
    """Is sure of `flat` once the ink is 0.1 across, and foretells a symbol twice the ink's size."""

    def follow(self):
        return Follower(self._guess)

    def _guess(self, strokes):
        centre, size = Box.around(strokes)
        candidates = [Candidate("flat", 0.75, angle=90), Candidate("tall", 0.25)]
        return Guess(candidates, size >= 0.1, Box(centre, 2 * size))


@pytest.fixture
def foretelling(nearest):
    """`nearest`, with an early recogniser."""
    nearest.early_ = Foreteller()
    return nearest


@pytest.fixture
def nearest():
    """A small recogniser that can be taught, and knows `flat` and `tall`."""
    lines = {"flat": [[0, 0], [9, 3]], "tall": [[0, 0], [0, 9]]}
    return Nearest().fit([Drawing(as_strokes([line]), label=label) for label, line in lines.items()])


@pytest.fixture(scope="session")
def signatures():
    """Makes `count` simulated signatures, of two timed strokes, for each of the people with these numbers."""

    def make(people, count, seed=0):
        rng, drawings = np.random.default_rng(seed), []
        phase = np.linspace(0, 1, 120)[:, np.newaxis]
        for person in people:
            own = np.random.default_rng([1, person]).normal(size=(2, 8))
            for across, down in rng.normal(own, 0.08, (count, 2, 8)):
                path = np.exp(2j * np.pi * phase * np.arange(-4, 4)) @ (across + 1j * down)
                points = np.column_stack([path.real + 20 * phase[:, 0], path.imag, 1190 * phase])
                drawings.append(Drawing((points[:60], points[70:]), label=f"p{person}"))
        return drawings

    return make
