"""A student's role against every message, through the real services."""

from typing import get_args

import pytest
from msgspec import msgpack
from tests.airglyph.classroom.test_study_room import LISTED
from tests.protocol.test_vectors import SPEC, VALID

from airglyph.classroom.learner import Learner
from airglyph.classroom.roles import OPEN_TO_STUDENTS, TEACHER, Caller
from airglyph.classroom.room import refusal_for
from airglyph.classroom.study_edition import load_edition
from airglyph.server.board_service import BoardService
from airglyph.server.study_service import StudyService
from airglyph_capture.datasets import open_dataset
from airglyph_capture.study_store import StudyStore
from airglyph_protocol.codec import decode_reply, encode, request_kind
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Request

TYPES = {kind.__struct_config__.tag for kind in get_args(Request)} - {"sign_in"}
STUDENT = Caller("student", "bob")
VEE = [[0.1, 0.1], [0.2, 0.3], [0.3, 0.1]]


class Wire:
    """A transport whose workers run before `ask` returns."""

    def __init__(self, service, subject):
        self.jobs, self.count = [], 0
        self.service = service(subject, self, lambda: 0)

    def ask(self, caller, type, **fields):
        self.count += 1
        frame = msgpack.encode({"type": type, **fields, "id": f"c{self.count}"})
        self.reply = None
        try:
            self.service.take(repr(caller).encode(), self.count, frame, request_kind(frame), caller)
        except InputError as error:
            return refusal_for(None, error)
        while self.jobs:
            self.jobs.pop(0)()()
        return self.reply

    def hello(self, caller, **fields):
        return self.ask(caller, "hello", **{"protocol": 1, "writer": "bob", **fields})

    def send(self, number, reply):
        self.reply = decode_reply(reply)

    def answer(self, client, number, reply):
        self.send(number, encode(reply))

    def defer(self, client, size, work, cancel=None):
        self.jobs.append(work)
        return True

    def push(self, *_):
        return True

    joining = record = has_room = push


@pytest.fixture
def wire(store, nearest):
    return Wire(BoardService, Learner(store, nearest, "/home/teacher/symbols"))


@pytest.fixture
def study(tmp_path):
    (path := tmp_path / "pilot.toml").write_text(f'format = 1\ntitle = "Pilot"\nconsent = "Yes?"\n{LISTED}')
    with open_dataset("pilot", tmp_path, create=True) as dataset:
        (store := StudyStore(dataset)).publish(load_edition(path))
        yield Wire(StudyService, store)


def test_running_a_class_and_research_need_a_teacher():
    class_actions = {"clear", "lock", "remove_member", "admit", "use_library", "teach_ink"}
    assert class_actions | {"datasets", "progress", "flagged", "curate"} <= TYPES - OPEN_TO_STUDENTS


def test_the_spec_names_each_message_that_needs_a_teacher():
    stated = "".join(part for part in SPEC.split("\n## ") if part.startswith(("Roles", "Research")))
    assert not {type for type in TYPES - OPEN_TO_STUDENTS if f"`{type}`" not in stated}


@pytest.mark.parametrize("type", sorted(TYPES - {"points"}))
def test_every_request_has_a_handler(wire, type):
    vector = next(vector for vector in VALID if f"/type str {type}" in vector["values"])
    wire.hello(TEACHER)
    reply = wire.ask(TEACHER, **msgpack.decode(bytes.fromhex(vector["hex"])))
    assert reply is not None
    assert getattr(reply, "code", None) != "internal_error"


@pytest.mark.parametrize("type", sorted(TYPES - OPEN_TO_STUDENTS))
@pytest.mark.parametrize("server", ["wire", "study"])
def test_a_student_is_refused_however_they_came_to_be_one(request, server, type):
    wire = request.getfixturevalue(server)
    assert wire.hello(STUDENT, writer="ann").code == "forbidden"
    assert wire.ask(STUDENT, type).code == "forbidden"
    assert wire.hello(STUDENT, role="teacher").role == "student"
    assert wire.ask(STUDENT, type).code == "forbidden"
    wire.hello(TEACHER, role="student")
    assert wire.ask(TEACHER, type).code == "forbidden"
    wire.hello(TEACHER)
    assert getattr(wire.ask(TEACHER, type), "code", None) != "forbidden"


def test_a_student_names_no_other_writer_and_makes_no_board(wire):
    assert wire.hello(STUDENT, writer="ann").code == wire.hello(STUDENT, board="new").code == "forbidden"
    for type in ("recognize", "teach", "lessons"):
        assert wire.ask(STUDENT, type, writer="ann", strokes=[VEE], label="flat").code == "forbidden"
    wire.hello(TEACHER, writer="ann", board="new")
    assert wire.hello(STUDENT, board="new").board == "new"
    assert [(b.board, b.members) for b in wire.ask(STUDENT, "boards").boards] == [("main", 0), ("new", 2)]


def test_a_student_has_only_their_own_habits(wire):
    assert wire.ask(STUDENT, "teach", strokes=[VEE], label="vee").code == "forbidden"
    shared, anns, own = (
        wire.ask(caller, "teach", strokes=[VEE], label="vee", writer=writer).lesson
        for caller, writer in [(TEACHER, None), (TEACHER, "ann"), (STUDENT, "bob")]
    )
    listed = wire.ask(STUDENT, "lessons")
    assert ([lesson.lesson for lesson in listed.lessons], listed.subject) == ([own, shared], "symbols")
    for other in (shared, anns):
        assert wire.ask(STUDENT, "forget", lessons=[own, other]).code == "forbidden"
    wire.ask(STUDENT, "forget", lessons=[own])
    assert len(wire.ask(TEACHER, "lessons").lessons) == 2
    assert [s.label for s in wire.ask(STUDENT, "library").symbols if s.taught] == ["vee"]


@pytest.mark.parametrize("type", ["clear", "teach_ink"])
def test_a_student_cannot_undo_what_they_did_as_a_teacher(wire, type):
    wire.hello(TEACHER)
    wire.ask(TEACHER, "stroke", points=VEE)
    wire.ask(TEACHER, type, label="vee")
    wire.hello(STUDENT)
    assert wire.ask(STUDENT, "undo").code == "forbidden"


def test_a_removed_student_cannot_save_the_board(wire):
    wire.hello(STUDENT)
    assert wire.ask(STUDENT, "export", board="main", format="svg").data.count(b"<svg") == 1
    assert wire.ask(STUDENT, "export", board="other", format="svg").code == "no_board"
    wire.hello(TEACHER, writer="ann")
    wire.ask(TEACHER, "remove_member", writer="bob")
    assert wire.ask(STUDENT, "export", board="main", format="svg").code == "removed"
