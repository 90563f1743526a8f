"""The classroom takes each session's requests in order, stores their effect, and only then announces it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version

from airglyph.classroom.board import HEIGHT, WIDTH, Board
from airglyph.classroom.host import LESSON_QUEUE, Host
from airglyph.classroom.learner import Amendment, Knowledge, Learner, Prepared
from airglyph.classroom.members import ABANDONED_S, Members
from airglyph.classroom.offer import Offer, make_offer
from airglyph.classroom.session import Session, Waiting, packed
from airglyph_capture.database import StorageError
from airglyph_protocol import limits
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.events import Capture
from airglyph_protocol.messages import (
    PROTOCOL_VERSION,
    RETRYABLE_CODES,
    AddStroke,
    BoardRequest,
    Done,
    Error,
    Hello,
    Points,
    RequestId,
    Screenshot,
    Validate,
    Welcome,
)

TICK_S = 0.01
QUICK_POINTS = 1_700
"""Pending ink of more points is recognised on a worker."""

MAX_WAITING_BYTES = 2 * limits.MAX_MESSAGE_BYTES
"""Changes that one session may have lined up behind a worker's job, each counting as at least 1 KiB."""

MAX_READINGS = 3
"""Ink is read again if a lesson came while a worker had it, but no stream of lessons holds it for ever."""

_NO_SESSION = "no_session", "this connection has no session; say hello, then send the change again"

_log = logging.getLogger(__name__)


class Classroom:
    """Every board and its members. One thread may use it, and `clock` gives monotonic seconds."""

    def __init__(self, learner: Learner, host: Host, clock: Callable[[], float]) -> None:
        self.members = Members()
        self._learner = learner
        self._host = host
        self._clock = clock
        self._version = version("airglyph")
        self._next_tick = clock()

    def take(self, client: bytes, number: int, request: BoardRequest, size: int) -> None:
        """Take a request of `size` bytes. All but `Points` are answered once, now or after a deferred job."""
        session = self.members.get(client)
        if isinstance(request, Hello):
            self._greet(client, number, request)
        elif isinstance(request, Points):
            if session:
                self.members.relay(session, request, self._clock())
        elif session is None:
            self._host.answer(client, number, Error(request.id, *_NO_SESSION))
        else:
            session.waiting.append(Waiting(number, request, max(size, 1024)))
            session.waiting_bytes += session.waiting[-1].size
            if session.waiting_bytes > MAX_WAITING_BYTES:
                self._end(session, "busy", "too many changes are waiting; say hello, then send them again")
            elif len(session.waiting) == 1:
                self._advance(session)

    def tick(self) -> float | None:
        """Push events and act on timers. Returns the seconds until the next call, or None with no session."""
        if (now := self._clock()) >= self._next_tick:
            self._next_tick = now + TICK_S
            for session in self.members:
                if now - session.last_points_at >= ABANDONED_S:
                    self.members.abandon_stroke(session)
                if session.pause_ends is not None and now >= session.pause_ends:
                    self._end_pause(session)
                session.flush(now)
                if session.lost:
                    self._end(session, *_NO_SESSION)
        return max(0, self._next_tick - self._clock()) if self.members else None

    def close(self) -> None:
        """End every session, answering what still waits."""
        for session in self.members:
            session.flush(self._clock())
            self._end(session, "busy", "the server is stopping")

    def _greet(self, client: bytes, number: int, hello: Hello) -> None:
        if earlier := self.members.get(client):
            self._end(earlier, *_NO_SESSION)
        session = Session(self._host, client, hello, self._clock())
        try:
            if hello.protocol != PROTOCOL_VERSION:
                versions = f"the client speaks protocol {hello.protocol} and the server {PROTOCOL_VERSION}"
                raise InputError(f"{versions}; upgrade the older one", "protocol_mismatch")
            if len(self.members) >= limits.MAX_SESSIONS:
                raise InputError(f"the server already has {limits.MAX_SESSIONS} sessions", "busy")
            with self._transaction(session) as board:
                session.tell(packed(board.snapshot(session.writer)))
                self._host.joining(session.board)
        except Exception as error:  # noqa: BLE001 - a fault in one request must not end the service
            self._host.answer(client, number, refusal_for(hello.id, error))
            return
        self.members.add(session)
        self._host.answer(
            client, number, Welcome(hello.id, PROTOCOL_VERSION, self._version, session.board, WIDTH, HEIGHT)
        )
        session.flush(self._clock())
        session.start_pause(self._clock())

    def _end(self, session: Session, code: str, message: str) -> None:
        self.members.remove(session)
        while session.waiting:
            number, change, _ = session.waiting.popleft()
            self._host.answer(session.client, number, Error(change.id, code, message))
            code, message = _NO_SESSION

    def _advance(self, session: Session, made: Offer | Prepared | None = None) -> None:
        """Answer changes until one needs a worker. `made` is what a worker made for the first."""
        while session.waiting:
            number, change, size = session.waiting[0]
            try:
                reply = self._apply(session, made)
            except Exception as error:  # noqa: BLE001 - a fault in one request must not end the service
                reply = refusal_for(change.id, error)
            if reply is None:
                return
            session.flush(self._clock())
            if isinstance(reply, Error) and reply.code in RETRYABLE_CODES:
                self._end(session, reply.code, reply.message)
                return
            session.waiting.popleft()
            session.waiting_bytes -= size
            self._host.answer(session.client, number, reply)
            made = None

    def _apply(self, session: Session, made: Offer | Prepared | None) -> Done | Error | None:
        """The answer to the first waiting change, or None if a worker has it."""
        change, writer, placed = session.waiting[0].change, session.writer, False
        prepared = None
        try:
            with self._transaction(session) as board:
                if board.stored.answered(writer, change.id):
                    return Done(change.id)
                if isinstance(made, Offer):
                    board.present(writer, made)
                elif not isinstance(change, Validate | Screenshot):
                    if amendment := board.amendment(writer, change):
                        if not made or not self._learner.fits(made, amendment):
                            self._prepare(session, amendment)
                            return None
                        prepared = made
                    board.apply(writer, change, prepared)
                elif self._read(session, board, change, partial(self._advance, session)):
                    return None
                board.stored.note_answer(writer, change.id)
            if prepared:
                self._learner.adopt(prepared.shared, board.lesson)
            placed = bool(board.news)
        except InputError as error:
            if error.code not in RETRYABLE_CODES:
                # Remembered, or a resend could succeed after later changes and so break their order.
                with self._transaction(session) as board:
                    board.stored.note_answer(writer, change.id, error)
            raise
        finally:
            if isinstance(change, AddStroke):
                self.members.finish_stroke(session, change.id, placed)
        if placed:
            for twin in self.members.of_writer(session.board, writer):
                twin.pause_ends = None
            session.start_pause(self._clock())
        return Done(change.id)

    def _prepare(self, session: Session, amendment: Amendment) -> None:
        def work() -> Callable[[], None]:
            prepared = self._learner.prepare(amendment)
            return lambda: self._advance(session, prepared) if self._is_open(session) else None

        if not self._host.defer(LESSON_QUEUE, len(amendment.adding.packed) if amendment.adding else 0, work):
            raise InputError("too many lessons are waiting; send this one later", "busy")

    def _is_open(self, session: Session) -> bool:
        return self.members.get(session.client) is session

    def _end_pause(self, session: Session) -> None:
        twins = self.members.of_writer(session.board, session.writer)
        if session.waiting or any(twin.live_stroke for twin in twins):
            return
        session.pause_ends = None
        self._after_pause(session, None)

    def _after_pause(self, session: Session, made: Offer | None) -> None:
        try:
            with self._transaction(session) as board:
                offer = board.offer(session.writer)
                if offer.candidates or offer.note:
                    return
                if made is None:
                    self._read(session, board, None, partial(self._after_pause, session))
                else:
                    board.present(session.writer, made)
        except Exception as error:  # noqa: BLE001 - nobody asked, so there is nobody to tell
            if refusal_for(None, error).code == "busy":
                session.start_pause(self._clock())
            return
        if board.touched:
            session.flush(self._clock())
            self._host.paused(session.client)

    def _read(
        self,
        session: Session,
        board: Board,
        request: Validate | Screenshot | None,
        resume: Callable[[Offer], None],
    ) -> bool:
        """Recognise the pending ink, or ask for its screenshot. True if a worker will call `resume`."""
        revision, ink = board.offer(session.writer).revision, board.stored.pending_ink(session.writer)
        image = request.image if isinstance(request, Screenshot) else None
        if not ink or (isinstance(request, Screenshot) and request.ticket != revision):
            return False
        session.pause_ends = None
        if image is None and session.send != "strokes":
            session.tell(packed([Capture(revision)]))
            return False
        drawing = Drawing(ink if image is None or session.send == "both" else (), image)
        knowledge = self._learner.knowledge(session.writer)
        if image is None and sum(map(len, ink)) <= QUICK_POINTS and knowledge.ready:
            board.present(session.writer, make_offer(knowledge.recognizer(), revision, drawing, ink))
            return False
        size = len(image or b"") + sum(stroke.nbytes for stroke in ink)

        def work(knowledge: Knowledge, reading: int) -> Callable[[], None]:
            try:
                made = make_offer(knowledge.recognizer(), revision, drawing, ink)
            except Exception as error:  # noqa: BLE001 - the session must not wait for ever
                made = Offer(revision, note=refusal_for(None, error).message)
            return partial(finish, made, knowledge, reading)

        def finish(made: Offer, knowledge: Knowledge, reading: int) -> None:
            if not self._is_open(session):
                return
            with suppress(StorageError):  # `resume` meets it again, and answers
                latest = self._learner.knowledge(session.writer)
                stale = latest.key != knowledge.key and reading < MAX_READINGS
                if stale and self._host.defer(session.client, size, partial(work, latest, reading + 1)):
                    return
            resume(made)

        if not self._host.defer(session.client, size, partial(work, knowledge, 1)):
            raise InputError("too many images or large drawings are waiting; send this one later", "busy")
        return True

    @contextmanager
    def _transaction(self, session: Session) -> Iterator[Board]:
        """The session's board. What the block does to it is announced only if it reaches the disk."""
        board = Board(self._learner, session.board)
        members = self.members.on_board(session.board)
        with self._learner.store.transaction():
            yield board
            present = board.touched & {member.writer for member in members}
            panels = {writer: packed([board.panel(writer)]) for writer in present}
        news = packed(board.news)
        for member in members:
            member.tell(news + panels.get(member.writer, []))


def refusal_for(id: RequestId, error: Exception) -> Error:
    """The reply for a request that raised `error`. The server's own faults are logged, and not sent."""
    if isinstance(error, InputError):
        return Error(id, error.code, str(error))
    if isinstance(error, StorageError):
        _log.error("a change could not be stored: %s", error)
        return Error(id, "storage_failed", f"the server could not store this: {error}")
    _log.error("a request failed inside the server", exc_info=error)
    return Error(id, "internal_error", "the server failed on this request; see its log")
