import numpy as np
import pytest

from airglyph.classroom import hints, reading
from airglyph.classroom.symbol_under_way import MAX_POINTS, Trace
from airglyph_protocol.events import Hint
from airglyph_protocol.messages import (
    AcceptGhost,
    AddStroke,
    Clear,
    Done,
    Erase,
    Lock,
    Points,
    Reopen,
    Undo,
    Validate,
)


@pytest.fixture
def room(room, foretelling):
    room.recognizer = foretelling
    room.restart()
    return room


@pytest.fixture
def ann(room):
    return room.join(live=True, pause_ms=0, grouping=True)


def line(x=0.2, y=0.5, length=0.2):
    return [[x + length * step / 10, y, 10 * step] for step in range(11)]


def begin(member, stroke, points):
    """The hint once these points have been looked at."""
    member.send(Points(stroke, 0, points))
    member.room.wait(0.11)
    return member.mirror.hint


def draw(member, stroke, points):
    hint = begin(member, stroke, points)
    assert isinstance(member.send(AddStroke(stroke, points)), Done)
    return hint


def hints_of(member):
    return [event for batch in member.batches for event in batch.events if isinstance(event, Hint)]


def test_candidates_come_while_the_pen_moves_and_a_ghost_once_it_is_sure(room, ann):
    hint = begin(ann, "s", line(length=0.05))
    assert (hint.stroke, [c.label for c in hint.candidates], hint.ghost) == ("s", ["flat", "tall"], None)
    ann.send(Points("s", 11, line(0.25, length=0.15)))
    room.wait(0.11)
    ghost = ann.mirror.hint.ghost
    points = np.concatenate(ghost.lines)
    assert ghost.label == "flat"
    assert (points.min(axis=0) + points.max(axis=0)) / 2 == pytest.approx([0.3, 0.5], abs=1e-5)
    assert np.ptp(points, axis=0) == pytest.approx([0.4 / 3, 0.4], abs=0.01)  # turned a quarter


def test_a_ghost_does_not_blink_while_its_symbol_leads(room, ann, foretelling):
    guess = foretelling.early_._guess
    script = iter([(True, 1), (False, 1), (False, -1), (False, 1)])

    def scripted(strokes):
        (sure, order), made = next(script), guess(strokes)
        return made._replace(sure=sure, candidates=made.candidates[::order])

    foretelling.early_._guess = scripted
    for step in range(4):
        ann.send(Points("s", 11 * step, line(0.2 * (step + 1))))
        room.wait(0.11)
    assert [hint.ghost and hint.ghost.label for hint in hints_of(ann)] == ["flat", "flat", None, None]


def test_only_a_writer_who_asked_is_sent_hints(room, ann):
    others = [room.join("ann"), room.join("bob", live=True), room.join("ann", live=True, watch=True)]
    assert begin(ann, "s", line())
    assert not begin(others[0], "t", line())
    assert not begin(others[2], "u", line())
    assert not any(map(hints_of, others))


def test_an_accepted_ghost_is_exactly_what_was_shown_and_one_undo_brings_the_ink_back(room, ann):
    draw(ann, "s", line())
    ghost = begin(ann, "t", line(y=0.52)).ghost
    ann.send(Points("t", 11, line(0.4, 0.52)))
    room.wait(0.11)
    assert ann.mirror.hint.ghost.lines != ghost.lines
    ann.send(AddStroke("t", line(y=0.52) + line(0.4, 0.52)))
    assert isinstance(ann.finish(AcceptGhost, ghost.number), Done)
    (put,) = ann.mirror.items.values()
    assert (put.label, put.lines, ann.mirror.hint) == ("flat", ghost.lines, None)
    ann.finish(Reopen, put.item)
    assert ann.sees == ["pending", "pending"]
    ann.finish(Undo)
    assert ann.sees == ["flat"]
    ann.finish(Undo)
    assert (ann.sees, len(ann.panel.groups)) == (["pending", "pending"], 1)


@pytest.mark.parametrize(("x", "wait_s"), [(1.2, 0), (0.2, 2.5)], ids=["far away", "much later"])
def test_another_symbol_begins_afresh_and_its_ghost_leaves_the_first_alone(room, ann, x, wait_s):
    draw(ann, "s", line())
    room.wait(wait_s)
    assert begin(ann, "t", line(x, 0.52)[:2]) is None
    ann.finish(AcceptGhost, draw(ann, "t", line(x, 0.52)).ghost.number)
    assert ann.sees == ["pending", "flat"]


@pytest.mark.parametrize("x", [0.2, 1.2])
def test_points_that_overtake_the_button_do_not_spoil_it(room, ann, x):
    ghost = draw(ann, "s", line()).ghost
    ann.send(Points("t", 0, line(x, 0.52)))
    ann.finish(AcceptGhost, ghost.number)
    assert ann.sees == ["flat"]


def test_an_undone_stroke_leaves_the_rest_of_the_symbol_under_way(room, ann):
    draw(ann, "s", line())
    draw(ann, "t", line(y=0.52))
    ann.finish(Undo)
    ann.finish(AcceptGhost, draw(ann, "u", line(y=0.53)).ghost.number)
    assert ann.sees == ["flat"]


def test_a_hint_outlasts_the_stroke_until_candidates_come_and_its_ghost_still_counts(room, ann):
    ghost = draw(ann, "s", line()).ghost
    room.wait(0.5)
    room.work()
    assert ann.mirror.hint.ghost == ghost
    ann.finish(Validate)
    room.wait(0.5)
    assert ann.mirror.hint is None
    assert isinstance(ann.finish(AcceptGhost, ghost.number), Done)


@pytest.mark.parametrize("ending", [Undo, Erase, Clear])
def test_a_ghost_goes_with_its_ink(room, ann, ending):
    ghost = draw(ann, "s", line()).ghost
    (room.join("teacher") if ending is Clear else ann).finish(ending)
    room.wait()
    assert ann.mirror.hint is None
    assert ann.finish(AcceptGhost, ghost.number).code == "stale_offer"


def test_a_ghost_of_an_unsent_stroke_or_an_earlier_session_is_stale(room, ann):
    ghost = begin(ann, "s", line()).ghost
    assert ann.finish(AcceptGhost, ghost.number).code == "stale_offer"
    ann.hello()
    draw(ann, "t", line())
    assert ann.finish(AcceptGhost, ghost.number).code == "stale_offer"
    assert ann.sees == ["pending"]


def test_an_abandoned_stroke_loses_its_hint(room, ann):
    assert begin(ann, "s", line())
    room.wait(3.1)
    assert ann.mirror.hint is None


def test_a_locked_out_student_has_no_hints(room):
    bob = room.join("bob", live=True, role="student")
    assert begin(bob, "s", line())
    room.join("teacher").do(Lock, True)
    assert begin(bob, "t", line()) is None


def test_at_most_ten_hints_come_in_a_second(room, ann):
    for step in range(100):
        ann.send(Points("s", step, [[0.001 * 1.08**step, 0.5, step]]))
        room.wait(0.0101)
    assert 8 <= len(hints_of(ann)) <= 10


def test_slow_hints_keep_to_their_share_of_the_time_and_writers_take_turns(room, foretelling):
    guess, spent = foretelling.early_._guess, []

    def slow(strokes):
        room.now += 0.01
        spent.append(0.01)
        return guess(strokes)

    foretelling.early_._guess = slow
    members = [room.join(f"w{number}", live=True) for number in range(8)]
    for step in range(200):
        for member in members:
            member.send(Points("s", step, [[0.001 * 1.03**step, 0.5, step]]))
        room.wait(0.0101)
    assert 0.1 < sum(spent) / room.now <= hints.TIME.per_second + 0.01
    counts = [len(hints_of(member)) for member in members]
    assert max(counts) - min(counts) <= 1


def test_hints_stand_back_for_a_while_for_someone_who_waits_for_candidates(room, ann):
    bob = room.join("bob", grouping=True)
    bob.draw([[index / 2000, 0.5] for index in range(reading.QUICK_POINTS + 1)])
    assert bob.do(Validate) is None
    assert begin(ann, "s", line()) is None
    room.wait(hints.YIELD_S)
    assert ann.mirror.hint


def test_a_fault_in_a_hint_stops_nothing_else(room, ann, foretelling, caplog):
    foretelling.early_._guess = lambda strokes: 1 / 0
    assert draw(ann, "s", line()) is None
    assert "ZeroDivisionError" in caplog.text
    assert ann.sees == ["pending"]


def test_a_model_with_no_early_recogniser_gives_no_hints(room, ann, foretelling):
    foretelling.early_ = None
    assert draw(ann, "s", line()) is None


def test_a_trace_passes_over_repeats_and_lost_points_and_is_bounded():
    trace = Trace("s")
    trace.extend(0, [[1, 1], [None, 2], [3, 3]])
    trace.extend(2, [[3, 3], [4, 4]])
    trace.extend(9, [[float("nan"), 1], [5, 5]])
    assert trace.points()[:, 0].tolist() == [1, 3, 4, 5]
    trace.extend(11, [[6, 6]] * 2 * MAX_POINTS)
    assert len(trace) == MAX_POINTS
