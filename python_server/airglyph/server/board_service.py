"""What `airglyph serve` offers: recognition, lessons and boards."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from msgspec.structs import replace

from airglyph.classroom.board_figure import figure_bytes, figure_of
from airglyph.classroom.catalogue import board_summaries, library_symbols
from airglyph.classroom.classroom import Classroom
from airglyph.classroom.host import LESSON_QUEUE
from airglyph.classroom.learner import Amendment, Learner, Prepared, check_lesson_size
from airglyph.classroom.roles import Caller
from airglyph.classroom.room import refusal_for
from airglyph.classroom.roster import Roster
from airglyph.classroom.shelf import LIBRARY_QUEUE
from airglyph.server.answers import is_quick, line_read, recognized
from airglyph.server.later import Later
from airglyph.server.research import Research
from airglyph.server.service import Transport
from airglyph_protocol import messages
from airglyph_protocol.codec import decode_request, encode, read_board, read_id, read_writer
from airglyph_protocol.messages import (
    BoardRequest,
    LessonRequest,
    Recognize,
    RecognizeLine,
    Reply,
    Request,
    ResearchRequest,
)

_OF_A_LIBRARY = (
    None,
    Recognize,
    RecognizeLine,
    messages.Teach,
    messages.Lessons,
    messages.Forget,
    messages.Library,
)


class _Asked(NamedTuple):
    """The arguments of `Service.take`."""

    client: bytes
    number: int
    frame: bytes
    kind: type[Request] | None
    caller: Caller


class BoardService:
    """A `Service`. `learner` is for the served library, and `data_dir` may hold others, and datasets."""

    def __init__(
        self, learner: Learner, transport: Transport, clock: Callable[[], float], data_dir: Path | None = None
    ) -> None:
        self.room = Classroom(learner, transport, clock, data_dir and data_dir / "libraries")
        self._shelf = self.room.shelf
        self._store = learner.store
        self._transport = transport
        self._research = Research(transport, data_dir)
        transport.record(lambda recorder: recorder.rows(self._store.preamble(self._shelf.served_name)))
        transport.record(lambda recorder: recorder.rows(learner.stored.excerpt()))

    def take(
        self, client: bytes, number: int, frame: bytes, kind: type[Request] | None, caller: Caller
    ) -> None:
        caller = self.room.vet(client, kind, caller)
        if kind in _OF_A_LIBRARY:
            self._with_library(_Asked(client, number, frame, kind, caller))
            return
        request = decode_request(frame)
        if isinstance(request, ResearchRequest):
            self._research.take(client, number, request, len(frame))
        elif isinstance(request, messages.Boards):
            summaries = board_summaries(self._store, self.room.members)
            self._transport.send(number, encode(messages.BoardList(request.id, summaries)))
        elif isinstance(request, messages.Export):
            self._export(_Asked(client, number, frame, kind, caller), request)
        else:
            self.room.take(client, number, cast(BoardRequest, request), len(frame), caller)

    def _with_library(self, asked: _Asked, made: Prepared | None = None) -> None:
        """Answer with the library of the board that the request names, once that is fitted."""
        if asked.kind is messages.Teach:
            check_lesson_size(len(asked.frame))
        writer = read_writer(asked.frame)
        asked.caller.check_may_name(writer)
        name = self._shelf.served_name
        if board := read_board(asked.frame):
            with self._store.transaction():
                stored = self._store.board(board)
                if stored.size():
                    self._transport.joining(board, partial(self._store.excerpt, board))
                name = self._shelf.name_for(stored.settings().library)
        if (learner := self._shelf.learner(name)) is None:
            fitting = self._shelf.fitting(name, lambda _: self._resume(asked))
            self._later(asked, LIBRARY_QUEUE).do(len(asked.frame), fitting)
        elif asked.kind in (Recognize, None):
            self._recognize(asked, learner, writer)
        elif asked.kind is RecognizeLine:
            knowledge = learner.knowledge(writer)
            self._later(asked).answer(len(asked.frame), partial(line_read, asked.frame, knowledge))
        elif isinstance(request := decode_request(asked.frame), messages.Library):
            listed = partial(messages.LibraryList, request.id, name, self._shelf.names())
            symbols = partial(library_symbols, learner.recognizer, learner.base)
            self._later(asked).answer(0, lambda: listed(symbols()))
        else:
            self._attend(asked, cast(LessonRequest, request), learner, name, made)

    def _resume(self, asked: _Asked, made: Prepared | None = None) -> None:
        try:
            self._with_library(asked, made)
        except Exception as error:  # noqa: BLE001 - a fault in one request must not end the service
            self._transport.send(asked.number, encode(refusal_for(read_id(asked.frame), error)))

    def _attend(
        self, asked: _Asked, request: LessonRequest, learner: Learner, library: str, made: Prepared | None
    ) -> None:
        """Answer a request about lessons, or have a worker prepare it and come back here."""
        caller = asked.caller
        try:
            if isinstance(request, messages.Lessons):
                page = learner.page(
                    request if caller.teacher else replace(request, writer=caller.writer or "")
                )
                result: Reply | Amendment = page if caller.teacher else replace(page, subject=library)
            else:
                result = learner.attempt(request, made, caller)
        except Exception as error:  # noqa: BLE001 - a fault in one request must not end the service
            result = refusal_for(request.id, error)
        if isinstance(amendment := result, Amendment):
            # Decoded points take about eight times their bytes on the wire.
            size = 8 * len(asked.frame)
            queue = LESSON_QUEUE if caller.teacher else asked.client  # nothing builds on a student's habit
            self._later(asked, queue).do(
                size, lambda: partial(self._resume, asked, learner.prepare(amendment))
            )
        else:
            self._transport.send(asked.number, encode(amendment))

    def _recognize(self, asked: _Asked, learner: Learner, writer: str | None) -> None:
        knowledge = learner.knowledge(writer)
        answer = partial(recognized, asked.frame, knowledge)
        if knowledge.ready and is_quick(asked.frame):
            self._transport.send(asked.number, encode(answer()))
        else:
            self._later(asked).answer(len(asked.frame), answer)

    def _export(self, asked: _Asked, request: messages.Export) -> None:
        later = self._later(asked)
        with self._store.transaction():
            stored = self._store.board(request.board)
            Roster(stored.members, set()).check_not_removed(asked.caller.writer or "")
            later.check_room(size := figure_bytes(stored))
            figure = figure_of(stored)
        later.answer(size, lambda: messages.File(request.id, request.format, figure.export(request.format)))

    def _later(self, asked: _Asked, queue: bytes | None = None) -> Later:
        queue = asked.client if queue is None else queue
        return Later(self._transport, queue, asked.number, read_id(asked.frame))
