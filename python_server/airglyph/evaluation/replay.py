"""Playing a recording or labelled drawings through a real socket, and judging the answers."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from airglyph.evaluation.replay_boards import offer_as_recorded, open_session, perform
from airglyph.evaluation.replay_script import Step, labelled_steps, recorded_steps
from airglyph.progress import track
from airglyph_capture.boards import BoardStore
from airglyph_capture.recording import is_recording
from airglyph_protocol import DEFAULT_TIMEOUT
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.client import Client
from airglyph_protocol.codec import decode_reply
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import (
    Candidates,
    CatalogueReply,
    Done,
    Error,
    Hello,
    LessonList,
    Line,
    Reply,
    Taught,
)

MIN_RECORDED_ACCURACY = 1.0
MIN_LABELLED_ACCURACY = 0.8
ROUNDING = 0.01
"""Scores within this share of each other may differ by a machine's rounding alone."""

_MAX_CONNECTIONS = 32  # macOS lets a process open 256 files, and a connection takes four with its server
_WentThrough = Done | Taught | LessonList | CatalogueReply


@dataclass(frozen=True)
class Outcome:
    """A reply beside what was expected: a recorded reply, a label, or None."""

    name: str
    expected: Reply | str | None
    reply: Reply
    latency_ms: float

    @property
    def matches(self) -> bool:
        """Whether the first candidate is the label, or the verdict is the recorded one, rounding aside."""
        if isinstance(self.expected, str):
            return _labels(self.reply)[:1] == [self.expected]
        if isinstance(self.expected, Candidates) and isinstance(self.reply, Candidates):
            return _agree(self.expected, self.reply)
        if isinstance(self.expected, Line) and isinstance(self.reply, Line):
            return _lines_agree(self.expected, self.reply)
        if isinstance(self.expected, Error) and isinstance(self.reply, Error):
            return self.expected.code == self.reply.code
        return isinstance(self.expected, _WentThrough) and isinstance(self.reply, _WentThrough)

    @property
    def shifted(self) -> bool:
        """Whether it matches, and yet differs from the recording in its lower ranks or by a tie."""
        then, now = self.expected, self.reply
        if not (isinstance(then, Candidates) and isinstance(now, Candidates)):
            return False
        return self.matches and (_labels(now), now.unknown) != (_labels(then), then.unknown)

    @property
    def offered(self) -> bool:
        """Whether the expected label is anywhere among the candidates."""
        return self.expected in _labels(self.reply)


@dataclass(frozen=True)
class Replay:
    """The outcomes of playing one file, in order. At least one has an expectation."""

    path: Path
    recorded: bool
    outcomes: list[Outcome]
    min_accuracy: float

    @property
    def compared(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.expected is not None]

    @property
    def misses(self) -> list[Outcome]:
        return [outcome for outcome in self.compared if not outcome.matches]

    @property
    def accuracy(self) -> float:
        """The share, from 0 to 1, of answers that match the recording or the label."""
        return sum(outcome.matches for outcome in self.compared) / len(self.compared)

    @property
    def regressed(self) -> bool:
        return self.accuracy < self.min_accuracy


def play(
    path: Path,
    address: str,
    *,
    store: BoardStore | None = None,
    paced: bool = False,
    min_accuracy: float | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    data_dir: Path | None = None,
) -> Replay:
    """Send the requests of `path` to `address`, in order, each after the reply to the one before.

    With `paced`, none is sent before its recorded time. Board sessions and teaching need `store`,
    the server's own, which was restored from this recording and is nobody's work. Raises
    `InputError` for a file that cannot be played and `TimeoutError` if the server does not answer.
    """
    recorded = is_recording(path)
    if min_accuracy is None:
        min_accuracy = MIN_RECORDED_ACCURACY if recorded else MIN_LABELLED_ACCURACY
    if not 0 <= min_accuracy <= 1:
        raise InputError(f"the minimum accuracy is a share from 0 to 1, not {min_accuracy:g}")
    steps = track(recorded_steps(path) if recorded else labelled_steps(path, data_dir), "Replaying")
    replay = Replay(path, recorded, list(_outcomes(steps, address, store, paced, timeout)), min_accuracy)
    if not replay.compared:
        raise InputError("the recording holds no answered request with candidates or an error").at(str(path))
    return replay


def check_playable(path: Path, data_dir: Path | None = None) -> None:
    """Raise `InputError` if `path` is missing or starts badly, before time is spent on a server."""
    next(recorded_steps(path) if is_recording(path) else labelled_steps(path, data_dir), None)


def _outcomes(
    steps: Iterable[Step], address: str, store: BoardStore | None, paced: bool, timeout: float
) -> Iterator[Outcome]:
    # A connection for each recorded client and session, the longest unused first.
    clients: dict[tuple[bytes, Hello | None], Client | BoardClient] = {}
    start = time.perf_counter()
    try:
        for step in steps:
            hello = step.action.hello if step.action else None
            if (hello or step.teaches) and store is None:
                raise InputError(
                    "replaying this would change that server's boards or lessons; leave out --address"
                )
            key = step.client, hello
            if key not in clients:
                clients[key] = open_session(address, hello, timeout) if hello else Client(address, timeout)
            client = clients[key] = clients.pop(key)
            if len(clients) > _MAX_CONNECTIONS:
                clients.pop(next(iter(clients))).close()
            if paced:
                time.sleep(max(0, start + step.due_s - time.perf_counter()))
            if store and step.action:
                offer_as_recorded(store, step.action)
            sent = time.perf_counter()
            if isinstance(client, BoardClient):
                assert step.action
                reply = perform(client, step.action)
            else:
                reply = decode_reply(client.exchange(step.frames))
            latency_ms = (time.perf_counter() - sent) * 1000
            # Changes that went through again are left out, so that they cannot pad the accuracy.
            if not (isinstance(reply, _WentThrough) and isinstance(step.expected, _WentThrough | None)):
                yield Outcome(step.name, step.expected, reply, latency_ms)
    finally:
        for client in clients.values():
            client.close()


def _labels(reply: Reply) -> list[str]:
    return [candidate.label for candidate in reply.candidates] if isinstance(reply, Candidates) else []


def _agree(then: Candidates, now: Candidates) -> bool:
    """Whether the first candidate and `unknown` are the same, or too close to call."""
    if not (then.candidates and now.candidates):
        return (then.candidates, then.unknown) == (now.candidates, now.unknown)
    was, first = then.candidates[0], now.candidates[0]
    # The score falls with the fit that decides `unknown`, so rounding that tips one also nudges the other.
    nudged = was.score != first.score and _close(was.score, first.score)
    return _leads(was.label, now) and _leads(first.label, then) and (then.unknown == now.unknown or nudged)


def _lines_agree(then: Line, now: Line) -> bool:
    """Whether they are split alike, and each symbol agrees."""
    if [symbol.strokes for symbol in then.symbols] != [symbol.strokes for symbol in now.symbols]:
        return False
    was, read = ([Candidates(None, s.candidates, s.unknown) for s in line.symbols] for line in (then, now))
    return all(map(_agree, was, read))


def _leads(label: str, reply: Candidates) -> bool:
    return any(c.label == label and _close(c.score, reply.candidates[0].score) for c in reply.candidates)


def _close(score: float, other: float) -> bool:
    return math.isclose(score, other, rel_tol=ROUNDING)
