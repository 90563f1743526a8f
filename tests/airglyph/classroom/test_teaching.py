import pytest

from airglyph.classroom import learner as learners
from airglyph.classroom.learner import Learner
from airglyph.classroom.names import label_for
from airglyph.classroom.teaching import subject_of
from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph_capture.boards import open_boards
from airglyph_protocol import limits
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Choose, Done, Redo, TeachInk, Undo, Validate

VEE = [[0.1, 0.1], [0.2, 0.3], [0.3, 0.1]]
HOOK = [[0.1, 0.1], [0.4, 0.1], [0.4, 0.2]]


@pytest.fixture
def room(room, nearest):
    room.recognizer = nearest
    room.restart()
    return room


@pytest.fixture
def learner(store, nearest):
    return Learner(store, nearest)


def best(learner, stroke, writer=None):
    return learner.recognize([stroke], writer=writer).candidates[0].label


def finish(member, kind, *fields):
    member.do(kind, *fields)
    member.room.work()
    return member.replies[-1]


def offered(member, stroke):
    member.draw(stroke)
    finish(member, Validate)
    return [candidate.label for candidate in member.panel.candidates]


def test_a_lesson_outlasts_a_restart_stays_with_its_subject_and_can_be_forgotten(tmp_path, nearest):
    with open_boards(tmp_path) as store:
        learner = Learner(store, nearest, "technical")
        lesson = learner.teach("vee", [VEE])
        assert learner.teach("Vee", [VEE]) == lesson
    with open_boards(tmp_path) as store:
        other, learner = Learner(store, nearest, "digits"), Learner(store, nearest, "technical")
        other.forget(lesson)
        assert (other.lessons(), best(other, VEE), best(learner, VEE)) == ([], "flat", "vee")
        learner.teach("vee", [HOOK], writer="ann")
        learner.forget(lesson)
        assert (learner.lessons(), best(learner, VEE), best(learner, HOOK, "ann")) == ([], "flat", "flat")


@pytest.mark.parametrize(
    ("label", "strokes", "writer", "code"),
    [
        (" ", [VEE], None, "bad_label"),
        ("a\x1b[2J", [VEE], None, "bad_label"),
        ("x" * 201, [VEE], None, "bad_message"),
        (7, [VEE], None, "bad_message"),
        ("new", [VEE], "ann", "bad_label"),
        ("new", [[]], None, "empty_drawing"),
        ("flat", [[[float("nan"), 0]]], "ann", "empty_drawing"),
        ("new", [VEE * 30_000], None, "too_large"),
    ],
    ids=range(8),
)
def test_a_bad_lesson_is_refused_and_not_stored(learner, label, strokes, writer, code):
    with pytest.raises(InputError) as refusal:
        learner.teach(label, strokes, writer=writer)
    assert (refusal.value.code, learner.lessons()) == (code, [])


def test_lessons_habits_and_writers_in_memory_are_bounded(learner, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HABITS", 1)
    monkeypatch.setattr(limits, "MAX_SHARED_LESSONS", 1)
    monkeypatch.setattr(learners, "MAX_WRITERS_IN_MEMORY", 1)
    for writer in ("ann", "bob"):
        learner.teach("tall", [VEE], writer=writer)
        learner.teach("tall", [HOOK], writer=writer)
        assert (best(learner, VEE, writer), best(learner, HOOK, writer)) == ("flat", "tall")
    assert (learner.knowledge("bob").ready, learner.knowledge("ann").ready) == (True, False)
    learner.teach("one", [VEE])
    with pytest.raises(InputError, match="forget some"):
        learner.teach("two", [HOOK])
    assert len(learner.lessons()) == 3


def test_an_unreadable_stored_lesson_is_passed_over_and_kept(learner, store, nearest, caplog):
    learner.teach("vee", [VEE])
    learner.teach("hook", [HOOK])
    store.connection.execute("UPDATE lessons SET drawing = x'c1' WHERE label = 'vee'")
    again = Learner(store, nearest)
    assert (best(again, HOOK), len(again.lessons())) == ("hook", 2)
    assert "lesson 1 is damaged" in caplog.text


@pytest.mark.parametrize(
    ("name", "label"),
    [("Op amp", "op_amp"), (" bipolar  TRANSISTOR", "bjt"), ("A", "A"), ("Cafe\u0301 ", "Caf\xe9")],
)
def test_a_typed_name_finds_its_symbol(name, label):
    titles = {"op_amp": "Amplifier", "bjt": "Bipolar transistor", "a": "a"}
    assert label_for(name, [CleanSymbol(*entry, ()) for entry in titles.items()]) == label


def test_a_subject_is_the_same_however_it_is_spelled():
    assert subject_of(None, "Floorplan,electrical") == "electrical,floorplan"


def test_a_correction_is_one_writers_habit_and_follows_undo_and_redo(room):
    ann, bob = room.join("ann"), room.join("bob")
    assert offered(ann, HOOK) == ["flat", "tall"]
    ann.do(Choose, ann.panel.offer, 0)
    assert room.learner.lessons() == []
    offered(ann, HOOK)
    ann.do(Choose, ann.panel.offer, 1)
    assert offered(bob, HOOK)[0] == "flat"
    room.restart()
    ann.hello()
    for change, label in [(Validate, "tall"), (Undo, "flat"), (Redo, "tall"), (Undo, "flat")]:
        ann.do(change)
        assert best(room.learner, HOOK, "ann") == label
    ann.draw()
    assert room.rows("lessons") == 0


def test_a_habit_outlives_the_undo_history(room, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNDO", 1)
    ann = room.join("ann")
    offered(ann, HOOK)
    ann.do(Choose, ann.panel.offer, 1)
    assert offered(ann, HOOK)[0] == "tall"
    assert room.rows("lesson_edits") == 0


def test_taught_ink_becomes_a_symbol_for_all_while_others_carry_on(room):
    ann, bob = room.join("ann"), room.join("bob")
    ann.draw(VEE)
    assert ann.send(teach := TeachInk("t", "Vee")) is None
    bob.draw(VEE)
    assert isinstance(bob.do(Validate), Done)
    assert bob.panel.candidates[0].label == "flat"
    room.work()
    assert (ann.replies[-1], ann.send(teach), ann.sees) == (Done("t"), Done("t"), ["pending", "Vee"])
    for change, label in [(Validate, "Vee"), (Undo, "flat"), (Redo, "Vee")]:
        finish(ann, change)
        bob.do(Validate)
        assert (bob.panel.candidates[0].label, len(room.learner.lessons())) == (label, label == "Vee")


def test_ink_that_a_worker_has_is_read_again_after_a_lesson(room):
    ann = room.join("ann")
    room.learner.teach("tall", [HOOK], writer="ann")
    ann.draw(VEE)
    assert ann.do(Validate) is None
    room.learner.teach("vee", [VEE])
    room.work()
    assert ann.panel.candidates[0].label == "vee"


def test_a_lesson_that_cannot_be_stored_is_not_learned(room):
    ann = room.join("ann")
    ann.draw(VEE)
    room.store.connection.execute("PRAGMA query_only = ON")
    assert finish(ann, TeachInk, "vee").code == "storage_failed"
    assert best(room.learner, VEE) == "flat"


def test_a_method_that_cannot_learn_still_lets_a_writer_choose(room, nearest):
    room.learner.teach("vee", [VEE])
    nearest.learns = False
    room.restart()
    ann = room.join("ann")
    assert offered(ann, VEE) == ["flat", "tall"]
    assert finish(ann, TeachInk, "vee").code == "cannot_learn"
    ann.do(Choose, ann.panel.offer, 1)
    assert (ann.sees, [lesson.label for lesson in room.learner.lessons()]) == (["tall"], ["vee"])


def test_a_habit_leaves_memory_with_its_writer_and_counts_again_on_their_return(room):
    ann = room.join("ann")
    offered(ann, HOOK)
    ann.do(Choose, ann.panel.offer, 1)
    assert offered(ann, HOOK)[0] == "tall"
    assert room.learner.knowledge("ann").ready
    room.classroom.leave(ann.client)
    assert not room.learner.knowledge("ann").ready
    assert best(room.learner, HOOK, "ann") == "tall"
