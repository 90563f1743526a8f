"""The classroom takes each session's requests in order, stores their effect, and only then announces it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import msgpack
from msgspec.structs import replace

from airglyph.classroom.board import Board
from airglyph.classroom.changes import BLIND, Application, Slow, Worked
from airglyph.classroom.ghost import Foretold
from airglyph.classroom.grouping import FINISHED_AFTER_MS
from airglyph.classroom.host import Host
from airglyph.classroom.learner import Learner, Prepared
from airglyph.classroom.members import ABANDONED_S
from airglyph.classroom.open_boards import OpenBoards, Place
from airglyph.classroom.reading import Aim, Read
from airglyph.classroom.readings import Readings
from airglyph.classroom.room import TICK_S, Room, refusal_for
from airglyph.classroom.session import DEFAULT_BOARD, Session, packed
from airglyph.classroom.shelf import LIBRARY_QUEUE, Shelf
from airglyph.classroom.snapshot import Snapshot
from airglyph.classroom.writer import Writer
from airglyph_capture.boards import ghost_row
from airglyph_capture.database import StorageError
from airglyph_protocol import limits, messages
from airglyph_protocol.errors import InputError
from airglyph_protocol.events import BoardState, Reset
from airglyph_protocol.messages import AddStroke, Done, Points, Screenshot, SessionChange, Validate

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

GROUPING_DELAY_S = 0.1
"""New ink is grouped once its writer has made no change for this long, so a burst is read once."""

_ON_SHOWN_GROUP = messages.Erase | messages.Keep | messages.TeachInk | messages.Merge
_CHOOSING = messages.Choose | messages.AcceptGhost
_SHOWING = _ON_SHOWN_GROUP | _CHOOSING | messages.Focus | messages.Reopen | messages.UseLibrary
"""Changes that are answered once the group that is then on show has its candidates."""


class Classroom(Room[Read | Prepared | Worked | InputError]):
    """Every board and its members. One thread may use it, and `clock` gives monotonic seconds.

    `learner` is for the served library, and `libraries` is a folder of others.
    """

    def __init__(
        self, learner: Learner, host: Host, clock: Callable[[], float], libraries: Path | None = None
    ) -> None:
        super().__init__(host, clock)
        self._store = learner.store
        self._boards = OpenBoards(learner.store, self.members, clock)
        self._hints = self._boards.hints
        self._readings = Readings(self._boards, host, self._take_reading)
        self.shelf = Shelf(learner, libraries, self._boards.libraries)
        self._ungrouped: dict[Session, float] = {}  # in turn, each with the time from which it may be read
        self._next_grouping = clock()

    def tick(self) -> float | None:
        """Also sends snapshots and hints, and groups one writer's new ink while no other's is being read."""
        if not self._until_tick():
            self._boards.send_snapshot_page()
        wait_s = super().tick()
        self._hints.send(self._foreteller, busy=any(place.held for place in self._boards.places.values()))
        if self._ungrouped and self._clock() >= self._next_grouping:
            now = self._clock()
            self._next_grouping = now + TICK_S
            session = next((session for session, due in self._ungrouped.items() if due <= now), None)
            if session and not any(place.reading for place in self._boards.places.values()):
                del self._ungrouped[session]
                self._read(session, Aim())
        return wait_s and self._until_tick()

    def _foreteller(self, session: Session) -> "Recognizer | None":
        learner = self.shelf.learner(self._boards.places[session].state.library)
        return learner.base if learner else None

    def _join(self, session: Session) -> None:
        with self._boards.transaction(session) as board:
            self._host.joining(session.board, partial(self._store.excerpt, session.board))
            board.roster.check_not_removed(session.writer)
            if board.stored.size() is None:
                self._make_board(session, board)
            if not session.watch:
                board.news.append(board.roster.enrol(session))
            locked, library = board.stored.settings()
            state = BoardState(locked, self.shelf.name_for(library))
            session.tell(packed([Reset(), state, *board.roster.events()]))
            snapshot = Snapshot(board, session)
            session.tell(snapshot.page(board))
            if not session.watch and not self.shelf.learner(state.library):
                self._fit(session, state.library, partial(self._fall_back, session))
        self._boards.places[session] = Place(state)
        if not snapshot.whole:
            self._boards.snapshots[session] = snapshot
        self._hints.join(session)
        if session.auto and session.pause_s:
            session.pause_s = max(session.pause_s, FINISHED_AFTER_MS / 1000)

    def _make_board(self, session: Session, board: Board) -> None:
        if session.board != DEFAULT_BOARD:
            session.caller.check_is_teacher(f"start a new board, and there is none called {session.board!r}")
            if self._store.count() >= limits.MAX_BOARDS:
                raise InputError(
                    f"there are already {limits.MAX_BOARDS:,} boards; join one of them", "board_full"
                )
        if not session.watch:
            board.stored.create()

    def _left(self, session: Session) -> None:
        place = self._boards.places.pop(session)
        self._boards.snapshots.pop(session, None)
        self._hints.leave(session)
        self._ungrouped.pop(session, None)
        if not session.watch and not self.members.of_writer(session.board, session.writer):
            if learner := self.shelf.learner(place.state.library):
                learner.release(session.writer)
            with suppress(StorageError), self._boards.transaction(session) as board:
                board.news += filter(None, [board.roster.event(session.writer)])

    def _relay(self, session: Session, points: Points) -> None:
        if not self._boards.locked_out(session):
            self.members.relay(session, points, now := self._clock())
            if points.stroke == session.live_stroke and (hinter := self._hints.of(session)):
                hinter.take(points.stroke, points.start, points.points, now)

    def _watch(self, session: Session, now: float) -> None:
        if session.live_stroke and now - session.last_points_at >= ABANDONED_S:
            self.members.abandon_stroke(session)
        if hinter := self._hints.of(session):
            hinter.watch()
        if session.pause_ends is not None and now >= session.pause_ends:
            self._end_pause(session)

    def _note_refusal(self, session: Session, change: str, refusal: InputError) -> None:
        with self._store.transaction():
            self._store.answered.add(session.writer, change, session.board, refusal)

    def _apply(self, session: Session, made: object) -> Done | None:
        change, place = session.waiting[0].change, self._boards.places[session]
        if place.applied is not change:
            with self._store.transaction():
                if self._store.answered.has(session.writer, change.id):
                    return Done(change.id)
            placed = False
            try:
                if not self._commit(session, change, made):
                    return None
                place.applied, made, placed = change, None, True
            finally:
                if isinstance(change, AddStroke):
                    self.members.finish_stroke(session, change.id, placed)
        place.held = self._follow_up(session, change, made)
        if place.held:
            return None
        place.applied = None
        return Done(change.id)

    def _commit(self, session: Session, change: SessionChange, made: object) -> bool:
        """False if a worker must do something first."""
        if isinstance(change, messages.StepChange):
            raise InputError("this server runs no study; start one with `airglyph study run`", "no_study")
        if self._boards.locked_out(session):
            raise InputError("the teacher has locked this board", "locked")
        place, switching = self._boards.places[session], isinstance(change, messages.UseLibrary)
        if isinstance(made, InputError):
            if switching:
                raise made
            self._fall_back(session, made)
        library = change.library if isinstance(change, messages.UseLibrary) else place.state.library
        learner = self.shelf.learner(library)
        if learner is None and not isinstance(change, BLIND):
            self._fit(session, library, partial(self._advance, session))
            return False
        only_reads = isinstance(change, Validate) and not session.auto
        with self._boards.transaction(session, light=only_reads, refusable=True) as board:
            writer = Writer(board, session)
            writer.gather()
            if learner and (aim := _first_aim(session, writer, change, made)):
                place.held = self._readings.start(session, writer, learner, aim)
                if place.held:
                    return False
            ghost = self._ghost(session, change) if isinstance(change, messages.AcceptGhost) else None
            application = Application(session, writer, self.shelf, learner, made, ghost)
            if slow := application.apply(change):
                self._defer(session, slow)
                return False
            writer.gather()
            self._store.answered.add(session.writer, change.id, session.board)
        application.learn()
        if ghost:
            self._host.accepted(ghost_row(session.writer, change.id, msgpack.encode(ghost)))
        elif isinstance(change, AddStroke) and (hinter := self._hints.of(session)):
            hinter.finish(change, writer.desk.items[-1], self._clock())
        self._affect_sessions(session, change, bool(board.news))
        return True

    def _ghost(self, session: Session, change: messages.AcceptGhost) -> Foretold | None:
        if recorded := self._store.ghosts.get((session.writer, change.id)):
            return msgpack.decode(recorded, type=Foretold)
        hinter = self._hints.of(session)
        return hinter.ghost(change.number) if hinter else None

    def _affect_sessions(self, session: Session, change: SessionChange, news: bool) -> None:
        """Restart the pauses that a stored change affects, and stop those whom it shuts out."""
        others = [*self.members.on_board(session.board)]
        if isinstance(change, messages.ClassChange):
            for other in others:
                if isinstance(change, messages.RemoveMember) and other.writer == change.writer:
                    other.flush(self._clock())
                    self.leave(other.client)
                elif self._boards.locked_out(other):
                    self.members.abandon_stroke(other)
                elif other.pause_ends is None:
                    other.start_pause(self._clock())
        elif isinstance(change, Validate | Screenshot):
            session.pause_ends = None
        elif news:
            for other in others:
                if other.writer == session.writer:
                    other.pause_ends = None
                elif other.pause_ends is None and isinstance(change, messages.Rub | messages.Reopen):
                    other.start_pause(self._clock())
            session.start_pause(self._clock())

    def _follow_up(self, session: Session, change: SessionChange, made: object) -> bool:
        """Read what a stored change has left. True if its answer must wait for that.

        With `auto` a stroke's answer waits, so that what is replaced never depends on a worker's speed.
        """
        if isinstance(change, _SHOWING):
            shown = isinstance(made, Read) and made.aim.show
            return not shown and self._read(session, Aim(show=True))
        if session.auto and isinstance(change, AddStroke):
            return self._read(session, Aim(auto=True))
        if session.grouping and isinstance(change, messages.InkChange):
            self._ungrouped[session] = self._clock() + GROUPING_DELAY_S
        return False

    def _read(self, session: Session, aim: Aim) -> bool:
        """Start a reading that nobody asked for. True if a worker has one. A failure waits for a pause."""
        if (learner := self.shelf.learner(self._boards.places[session].state.library)) is None:
            return False
        try:
            with self._boards.transaction(session, light=not aim.auto) as board:
                writer = Writer(board, session)
                writer.gather()
                wanted = not (aim.show and writer.desk.offer)
                started = wanted and self._readings.start(session, writer, learner, aim)
        except Exception as error:  # noqa: BLE001 - there is nobody to tell
            if refusal_for(None, error).code == "busy":
                session.start_pause(self._clock())
            return False
        if aim.paused and board.touched and not started:
            self._note_pause(session)
        return started

    def _take_reading(self, session: Session, read: Read, learner: Learner) -> None:
        place = self._boards.places[session]
        held, place.held = place.held, False
        if self._boards.locked_out(session) and read.due:
            read = Read(read.basis, read.aim, replace(read.desk, offer=None))
        try:
            with self._boards.transaction(session, light=not read.due) as board:
                if learner is self.shelf.learner(place.state.library):
                    Writer(board, session).adopt(read, learner.recognizer)
        except Exception as error:  # noqa: BLE001 - the session must not wait for ever
            refusal = refusal_for(None, error)
            if held:
                self._end(session, "storage_failed", refusal.message)
            return
        if read.aim.paused and board.touched:
            self._note_pause(session)
        if held:
            self._advance(session, read)

    def _end_pause(self, session: Session) -> None:
        place = self._boards.places[session]
        if session.watch or self._boards.locked_out(session):
            session.pause_ends = None
            return
        if session.waiting or place.reading or not self.shelf.learner(place.state.library):
            return
        if not any(twin.live_stroke for twin in self.members.of_writer(session.board, session.writer)):
            session.pause_ends = None
            self._read(session, Aim(show=True, auto=session.auto, finished=True, paused=True))

    def _note_pause(self, session: Session) -> None:
        session.flush(self._clock())
        self._host.paused(session.client)

    def _fit(self, session: Session, library: str, then: Callable[[InputError | None], None]) -> None:
        work = self.shelf.fitting(library, lambda error: then(error) if self._is_open(session) else None)
        if not self._host.defer(LIBRARY_QUEUE, 0, work):
            raise InputError("too much waits for a library; send this later", "busy")

    def _fall_back(self, session: Session, error: InputError | None) -> None:
        """A board whose library cannot be fitted uses the served one."""
        if error:
            place = self._boards.places[session]
            place.state = replace(place.state, library=self.shelf.name_for(place.state.library))
            session.tell(packed([place.state]))

    def _defer(self, session: Session, slow: Slow) -> None:
        def work() -> Callable[[], None]:
            made = slow.work()
            return lambda: self._advance(session, made) if self._is_open(session) else None

        if not self._host.defer(slow.queue, slow.size, work):
            raise InputError("too much is waiting for a worker; send this later", "busy")

    def _is_open(self, session: Session) -> bool:
        return session in self._boards.places


def _first_aim(session: Session, writer: Writer, change: SessionChange, made: object) -> Aim | None:
    """What must have been read before a change can be applied."""
    if isinstance(change, Validate | Screenshot):
        if isinstance(made, Read) and made.aim.finished and not made.aim.paused:
            return None
        if isinstance(change, Validate):
            return Aim(show=True, auto=session.auto, finished=True)
        aim = Aim(show=True, finished=True, image=change.image, with_strokes=session.send == "both")
        return aim if change.ticket == writer.desk.revision else None
    if isinstance(change, messages.AcceptAll) or (isinstance(change, _ON_SHOWN_GROUP) and writer.desk.loose):
        return Aim()
    return None
