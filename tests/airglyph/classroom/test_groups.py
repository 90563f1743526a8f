"""Drawing without stopping, with simulated drawings of a small library."""

import math
from dataclasses import replace

import numpy as np
import pytest

from airglyph.classroom import readings, shelf
from airglyph.ink.geometry import into_box
from airglyph.libraries.fitting import fit_library, simulate
from airglyph.libraries.library import load_library
from airglyph.recognizers.methods import Method
from airglyph_protocol import limits
from airglyph_protocol.messages import (
    AcceptAll,
    Choose,
    Done,
    Erase,
    Focus,
    Keep,
    Merge,
    Redo,
    Reopen,
    Undo,
    UseLibrary,
    Validate,
)

LABELS = ("resistor", "diode", "ground")


@pytest.fixture(scope="module")
def library():
    whole = load_library("electrical")
    library = replace(whole, symbols={label: whole.symbols[label] for label in LABELS})
    return fit_library(library, Method()), {d.label: d.strokes for d in simulate(library, 1, seed=3)}


@pytest.fixture
def room(room, library):
    room.recognizer, room.drawings = library
    room.restart()
    return room


def write(member, label, x, y=0.5):
    """With a clock that begins again for each symbol, as after a restart."""
    strokes = member.room.drawings[label]
    for stroke, placed in zip(strokes, into_box(strokes, np.array([x, y]), 0.3), strict=True):
        member.draw(np.column_stack([placed[:, :2], stroke[:, 2]]).tolist())
        member.room.work()


def row(room, writer="ann", **settings):
    member = room.join(writer, grouping=True, **settings)
    for label, x in zip(LABELS, (0.3, 1.0, 1.7), strict=True):
        write(member, label, x)
    return member


def titles(member):
    return [group.title.lower().split()[-1] for group in member.panel.groups]


def labels(member):
    return [label for label in member.sees if label not in ("pending", "ink")]


def test_symbols_get_candidates_as_the_writer_goes_on_and_are_dealt_with_one_by_one(room):
    ann = row(room, pause_ms=0)
    room.wait(0.2)
    room.work()
    room.wait()
    assert (titles(ann), ann.panel.offer) == (list(LABELS), 0)
    ann.finish(Focus, ann.panel.groups[0].group)
    before = ann.panel
    room.restart()
    ann.hello()
    assert ann.panel == before
    ann.finish(Choose, ann.panel.offer, 0)
    assert (labels(ann), ann.panel.candidates[0].label) == (["resistor"], "ground")
    assert ann.finish(Choose, before.offer, 0).code == "stale_offer"
    ann.finish(Erase)
    assert ann.panel.candidates[0].label == "diode"
    ann.finish(Keep)
    assert (ann.panel.groups, ann.sees.count("ink")) == ([], len(room.drawings["diode"]))


def test_accepting_all_joins_wires_to_terminals_and_is_one_undo(room):
    ann = room.join(grouping=True)
    write(ann, "resistor", 0.3)
    write(ann, "resistor", 1.1)
    write(ann, "ground", 1.7, 1.2)
    ann.draw([[x, 0.5 + 0.002 * math.sin(40 * x), 1500 * x] for x in np.linspace(0.46, 0.94, 40).tolist()])
    ann.finish(Validate)
    assert ann.panel.candidates[0].wire
    groups = ann.panel.groups
    ann.finish(AcceptAll)
    first, second, _, wire = (put for _, put in sorted(ann.mirror.items.items()))
    assert (labels(ann), wire.wire) == (["resistor", "resistor", "ground"], True)
    for symbol, end in zip((first, second), (wire.lines[0][0], wire.lines[0][-1]), strict=True):
        assert np.hypot(*(np.concatenate(symbol.lines) - end).T).min() < 1e-4
    ann.finish(Undo)
    assert (ann.panel.groups, set(ann.sees)) == (groups, {"pending"})


def test_a_merge_is_undone_and_redone(room):
    ann = row(room)
    for change, count in [(Merge, 2), (Undo, 3), (Redo, 2)]:
        ann.finish(change)
        assert len(ann.panel.groups) == count


def test_a_symbol_is_reopened_by_its_writer_or_a_teacher_alone(room):
    bob = row(room, "bob", role="student")
    bob.finish(AcceptAll)
    resistor, diode, _ = sorted(bob.mirror.items)
    bob.finish(Reopen, resistor)
    assert (labels(bob), bob.panel.candidates[0].label) == (["diode", "ground"], "resistor")
    bob.finish(Keep)
    assert bob.sees.count("ink") == len(room.drawings["resistor"])
    assert room.join("cy", role="student").finish(Reopen, diode).code == "forbidden"
    assert isinstance(room.join("cy", board="other").finish(Reopen, diode), Done)
    ann = room.join(grouping=True)
    ann.finish(Reopen, diode)
    assert (labels(ann), ann.panel.candidates[0].label) == (["ground"], "diode")
    ann.finish(Undo)
    assert (labels(ann), ann.mirror.items[diode].writer) == (["diode", "ground"], "bob")


def test_automatic_replacement_waits_for_the_writer_and_respects_an_undo(room):
    ann = row(room, auto=True)
    room.wait(1)
    room.work()
    assert "ground" not in labels(ann)
    room.wait(1.1)
    room.work()
    assert ann.sees == list(LABELS)
    ann.finish(Undo)
    room.wait(3)
    room.work()
    assert "ground" not in labels(ann)
    assert ann.panel.candidates


@pytest.mark.parametrize("grouping", [True, False])
@pytest.mark.parametrize(("limit", "value"), [("MAX_PENDING_STROKES", 4), ("MAX_POINTS", 8)])
def test_past_the_limit_on_pending_ink_the_oldest_settles(room, monkeypatch, limit, value, grouping):
    monkeypatch.setattr(limits, limit, value)
    ann = room.join(grouping=grouping)
    for index in range(10):
        assert isinstance(ann.draw([[index / 5, 0.1], [index / 5, 0.15]]), Done)
        room.wait(0.2)
        room.work()
    assert (len(ann.sees), ann.sees[0], ann.sees[-1]) == (10, "ink", "pending")
    assert ann.panel.pending == ann.sees.count("pending") <= 4
    for _ in range(6):
        ann.finish(Undo)
    assert ann.sees == ["pending"] * 4


def own_library(room, name, svg='<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0L5 9L9 0"/></svg>'):
    (folder := room.folder / "libraries" / name).mkdir(parents=True)
    (folder / f"{name}.svg").write_text(svg)


def test_a_board_switches_library_while_the_class_draws_and_keeps_it(room):
    own_library(room, "vee")
    ann, bob, elsewhere = room.join(), room.join("bob"), room.join(board="other")
    write(bob, "diode", 1)
    bob.do(Validate)
    assert ann.do(UseLibrary, "vee") is None
    assert isinstance(bob.draw(), Done)
    room.work()
    room.wait(1)
    assert (bob.mirror.board.library, bob.panel.candidates[0].label) == ("vee", "vee")
    assert elsewhere.mirror.board.library == "served"
    room.restart()
    bob.hello()
    assert isinstance(bob.draw(), Done)
    bob.finish(Validate)
    assert bob.panel.candidates[0].label == "vee"
    (room.folder / "libraries/vee/vee.svg").write_text("broken")
    room.restart()
    bob.hello()
    bob.finish(Validate)
    assert (bob.mirror.board.library, len(bob.panel.candidates)) == ("served", 3)


def test_a_library_is_never_a_path_and_idle_ones_are_let_go(room, monkeypatch):
    monkeypatch.setattr(shelf, "MAX_IDLE_LEARNERS", 1)
    monkeypatch.setattr(shelf, "fit_library", lambda *_: room.recognizer)
    own_library(room, "broken", "no picture")
    ann = room.join()
    for name in ("broken", "..", str(room.folder / "libraries/broken"), "logic,digits"):
        assert ann.finish(UseLibrary, name).code == "bad_library"
    for name in ("logic", "digits", "flowchart"):
        assert isinstance(ann.finish(UseLibrary, name), Done)
    assert room.classroom.shelf.learner("logic") is None


def test_a_worker_carries_on_from_where_the_serving_thread_stops(room, monkeypatch):
    recognize, recognized = type(room.recognizer).recognize, []
    monkeypatch.setattr(type(room.recognizer), "recognize", lambda *a: recognized.append(1) or recognize(*a))

    def validated(board):
        member = room.join(board, board=board, grouping=True)
        for label, x in zip(LABELS[:2], (0.3, 1.0), strict=True):
            for stroke in into_box(room.drawings[label], np.array([x, 0.5]), 0.3):
                member.draw(stroke.tolist())
        recognized.clear()
        at_once = member.do(Validate) is not None
        room.work()
        return at_once, len(recognized), [group.title for group in member.panel.groups]

    at_once, *outcome = validated("one")
    assert at_once
    assert outcome[1] == ["Resistor", "Diode"]
    monkeypatch.setattr(readings, "QUICK_STEPS", 1)
    assert validated("two") == (False, *outcome)
