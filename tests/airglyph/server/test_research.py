from functools import partial

import cv2
import numpy as np
import pytest

from airglyph.classroom.learner import Learner
from airglyph.classroom.roles import TEACHER, Caller
from airglyph.curation import review
from airglyph.ink.decoding import decode
from airglyph.server.board_service import BoardService
from airglyph_capture.datasets import Role, datasets_dir, open_dataset
from airglyph_protocol.codec import decode_reply, encode
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_FLAGGED
from airglyph_protocol.messages import Curate, Datasets, Done, Flagged, Progress

WAVE = as_strokes([[[x, np.sin(x / 3)] for x in range(30)]])


class Desk:
    """A transport whose worker is the test, and which shows that nothing is answered without one."""

    def __init__(self, make_service):
        self.jobs, self.replies = [], []
        self.service = make_service(self, lambda: 0.0)

    def ask(self, request, caller=TEACHER):
        self.service.take(b"client", 1, encode(request), type(request), caller)
        assert not self.replies
        self.jobs.pop()()()
        return decode_reply(self.replies.pop())

    def defer(self, client, size, work, cancel=None):
        self.jobs.append(work)
        return True

    def send(self, number, reply):
        self.replies.append(reply)

    def record(self, write):
        pass


@pytest.fixture
def ask(store, nearest, tmp_path):
    return Desk(partial(BoardService, Learner(store, nearest), data_dir=tmp_path)).ask


@pytest.fixture
def dataset(tmp_path):
    """1 is sound, 2 copies it, 3 is empty, and 4 is practice."""
    with open_dataset("set", tmp_path, create=True) as dataset:
        for strokes, writer in (WAVE, "ann"), (WAVE, "bob"), ((), "bob"):
            dataset.add(Drawing(strokes, None, "wave", writer))
        dataset.add(Drawing((), None, "wave", "cy"), Role.PRACTICE)
        yield dataset


@pytest.fixture
def checks(monkeypatch):
    """The names of the datasets that were inspected."""
    names, inspect = [], review.inspect_dataset
    monkeypatch.setattr(
        review, "inspect_dataset", lambda stored: names.append(stored.name) or inspect(stored)
    )
    return names


def numbers(reply):
    return [drawing.picture.number for drawing in reply.drawings]


def test_a_damaged_dataset_says_why_and_hides_no_other(ask, dataset, tmp_path):
    (datasets_dir(tmp_path) / "bad.sqlite").write_bytes(b"not a database" * 100)
    bad, good = ask(Datasets()).datasets
    assert "cannot be opened" in bad.error
    assert (good.dataset, good.drawings, good.writers, good.labels, good.study) == ("set", 3, 2, 1, False)


def test_pictures_are_upright_strokes_or_small_images(ask, dataset):
    dataset.add(Drawing(as_strokes([[[0, 0], [0, 5]]]), None, "dash", extra={"angle": 90}))
    dataset.add(Drawing((), b"P5 1000 500 255 ", "junk"))
    png = cv2.imencode(".png", np.full((500, 1000), 200, np.uint8))[1].tobytes()
    dataset.add(Drawing((), png, "grey"))
    reply = ask(Progress(dataset="set"))
    grey, junk, dash, *_ = reply.latest
    assert [picture.number for picture in reply.latest] == [7, 6, 5, 3, 2, 1]
    assert decode(grey.image).shape[:2] == (120, 240)
    assert (junk.lines, junk.image) == (None, None)
    assert np.array(dash.lines[0])[[0, -1]] == pytest.approx(np.array([[0, 0.5], [1, 0.5]]), abs=1e-6)
    assert [(row.label, row.drawings) for row in reply.labels][-2:] == [("junk", 1), ("wave", 3)]


def test_flags_come_with_reasons_and_the_original_of_a_copy(ask, dataset):
    reply = ask(Flagged(dataset="set"))
    (copy,), (empty,) = (drawing.flags for drawing in reply.drawings)
    assert numbers(reply) == [2, 3]
    assert (copy.kind, copy.original.number, empty.reason) == ("duplicate", 1, "there is no ink")
    assert numbers(ask(Flagged(dataset="set", kind="empty"))) == [3]


def test_flags_are_kept_until_the_drawings_in_use_change(ask, dataset, checks):
    changes = [
        lambda: None,
        lambda: dataset.exclude([1], "why not"),
        lambda: dataset.relabel([2], "ripple"),
        lambda: dataset.add(Drawing()),
        lambda: dataset.withdraw("bob"),
    ]
    for count, change in enumerate(changes, 1):
        change()
        assert ask(Flagged(dataset="set")) == ask(Flagged(dataset="set"))
        assert len(checks) == count


def test_pages_are_bounded_come_from_one_check_and_show_nobody_who_withdrew(ask, dataset, checks):
    with dataset.transaction():
        added = [dataset.add(Drawing(WAVE, None, "wave", "dee")) for _ in range(MAX_FLAGGED)]
    first = ask(Flagged(dataset="set"))
    ask(Curate(dataset="set", numbers=[added[-1]], action="exclude"))
    dataset.withdraw("ann")
    rest = ask(Flagged(dataset="set", after=numbers(first)[-1]))
    assert (numbers(first) + numbers(rest), first.more, rest.more) == ([2, 3, *added], True, False)
    assert (rest.drawings[-1].excluded, rest.drawings[-1].flags[0].original) == ("no reason given", None)
    assert checks == ["set"]


def test_curation_changes_all_or_nothing_and_stays_on_the_list(ask, dataset):
    curate = partial(Curate, dataset="set")
    assert "no drawing 99" in ask(curate(numbers=[1, 99], action="exclude")).message
    assert ask(curate(numbers=[1], action="relabel", label=" ")).code == "bad_label"
    assert ask(curate(id=7, numbers=[1], action="relabel", label="ripple")) == Done(7)
    ask(curate(numbers=[2, 3], action="exclude", reason="slip"))
    assert [drawing.label for drawing in dataset.drawings()] == ["ripple"]
    listed = [(d.picture.label, d.stored_label, d.excluded) for d in ask(Flagged(dataset="set")).drawings]
    assert listed == [("ripple", "wave", None), ("wave", "wave", "slip"), ("wave", "wave", "slip")]
    ask(curate(numbers=[1], action="relabel"))
    ask(curate(numbers=[2, 3], action="include"))
    assert [drawing.label for drawing in dataset.drawings()] == ["wave"] * 3


@pytest.mark.parametrize("name", ["absent", "../set", "SET"])
def test_only_a_dataset_that_exists_is_opened(ask, dataset, tmp_path, name):
    assert repr(name) in ask(Progress(dataset=name)).message
    assert [path.name for path in tmp_path.rglob("*.sqlite")] == ["set.sqlite"]


def test_a_service_with_no_data_folder_leaves_the_default_one_alone(store, nearest):
    ask = Desk(partial(BoardService, Learner(store, nearest))).ask
    with open_dataset("mine", create=True):
        assert ask(Datasets()).datasets == []
        assert ask(Curate(dataset="mine", numbers=[], action="exclude")).code == "no_dataset"


@pytest.mark.parametrize(
    "message",
    [
        Datasets(),
        Progress(dataset="set"),
        Flagged(dataset="set"),
        Curate(dataset="set", numbers=[1], action="exclude"),
    ],
)
def test_a_student_is_refused(ask, dataset, message):
    with pytest.raises(InputError, match="only a teacher"):
        ask(message, Caller("student"))
