"""When and where each session's pending ink is read: at once if that is quick, or else on a worker."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from airglyph.classroom.host import Host
from airglyph.classroom.learner import Knowledge, Learner
from airglyph.classroom.open_boards import OpenBoards, Place
from airglyph.classroom.reading import Aim, Read, Reading
from airglyph.classroom.right_of_way import GiveWay, RightOfWay
from airglyph.classroom.room import refusal_for
from airglyph.classroom.session import Session, packed
from airglyph.classroom.writer import Writer
from airglyph_capture.database import StorageError
from airglyph_protocol.errors import InputError
from airglyph_protocol.events import Capture

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

MAX_READINGS = 3
"""Ink is read again if a lesson came while a worker had it, but no stream of lessons holds it for ever."""

QUICK_STEPS = 6
"""Recognitions that the serving thread makes for an offer, before a worker carries on from there.

A worker shares the interpreter with that thread, so in a busy class it takes half as long again.
"""


class _TooSlowError(Exception):
    """A reading needs more steps than it was given."""


class Readings:
    """A session has at most one reading under way. `finished` is called with each that a worker made."""

    def __init__(
        self, boards: OpenBoards, host: Host, finished: Callable[[Session, Read, Learner], None]
    ) -> None:
        self._boards = boards
        self._host = host
        self._finished = finished
        self._way = RightOfWay()

    def start(self, session: Session, writer: Writer, learner: Learner, aim: Aim) -> bool:
        """Read the ink, or ask for its screenshot. True if a worker has it, or has an earlier reading."""
        place, desk = self._boards.places[session], writer.desk
        library = place.state.library
        if not (desk.loose or desk.groups) or (not aim.show and desk.is_read(library)):
            return False
        if place.reading:
            return True
        if aim.show and aim.image is None and session.send != "strokes":
            session.tell(packed([Capture(desk.revision)]))
            return False
        reading = Reading.of(writer.board.stored, session.writer, desk, aim, library)
        knowledge = learner.knowledge(session.writer)
        # Many pauses may end in one tick, so their grouping is left to the workers.
        if aim.show and not (aim.paused and desk.loose) and reading.small and knowledge.ready:
            with suppress(_TooSlowError), self._way.reading(lambda: True):
                writer.adopt(_run(place, reading, knowledge, _at_most(QUICK_STEPS)), learner.recognizer)
                return False

        def work(knowledge: Knowledge, count: int) -> Callable[[], None]:
            with self._way.reading(lambda: aim.show or place.held) as give_way:
                return partial(finish, _run(place, reading, knowledge, give_way), knowledge, count)

        def finish(read: Read, knowledge: Knowledge, count: int) -> None:
            if session not in self._boards.places:
                return
            with suppress(StorageError):  # storing what was read meets it again
                latest = learner.knowledge(session.writer)
                stale = latest.key != knowledge.key and count < MAX_READINGS
                if stale and self._host.defer(session.client, reading.size, partial(work, latest, count + 1)):
                    return
            place.reading = False
            self._finished(session, read, learner)

        if not self._host.defer(session.client, reading.size, partial(work, knowledge, 1)):
            raise InputError("too many images or large drawings are waiting; send this one later", "busy")
        place.reading = True
        return True


def _at_most(steps: int) -> GiveWay:
    def give_way(recognitions: int) -> None:
        nonlocal steps
        if (steps := steps - recognitions) < 0:
            raise _TooSlowError

    return give_way


def _run(place: Place, reading: Reading, knowledge: Knowledge, give_way: GiveWay) -> Read:
    try:
        recognizer: Recognizer = knowledge.recognizer()
        if recognizer is not place.recognizer:
            place.recognizer, place.remembered = recognizer, {}
        return reading.run(recognizer, place.remembered, give_way)
    except _TooSlowError:
        raise
    except Exception as error:  # noqa: BLE001 - the session must not wait for ever
        return reading.failed(refusal_for(None, error).message)
