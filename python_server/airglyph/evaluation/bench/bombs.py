"""How soon hostile files and messages are refused, by processes with 2 GiB of address space.

Only Linux enforces that cap. A bomb that is not refused for the right cause counts as taking for ever.
"""

import math
import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import psutil

from airglyph.evaluation.bench.bombs_inputs import FILES, MESSAGES, MessageBomb, read_file
from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, timed
from airglyph.evaluation.bench.soak_server import Observed, observed
from airglyph_protocol.channel import Channel, ZmqChannel
from airglyph_protocol.client import Client
from airglyph_protocol.codec import decode_reply
from airglyph_protocol.errors import InputError
from airglyph_protocol.joining import new_key, read_link
from airglyph_protocol.messages import Error
from airglyph_protocol.tls_channel import TlsChannel

CUT_OFF = "the connection was cut"

_CAP_BYTES = 2 * 2**30
_TARGET_S = 2
_PATIENCE_S = 30
_ONE_THREAD = dict.fromkeys(  # each thread reserves address space
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "MALLOC_ARENA_MAX"), "1"
)


def measure(corpus: Corpus) -> Iterator[Figure]:
    with capped_process() as pool, TemporaryDirectory() as folder:
        for name, (build, cause) in FILES.items():
            (path := Path(folder) / name).write_bytes(build())
            yield _refused(f"File: {name}", partial(file_refusal, pool, read_file, path), cause)
            path.unlink()
    for port, lan in {"Plain": False, "TLS": True}.items():
        with capped_server(lan=lan) as server:
            answered = []
            for name, bomb in MESSAGES.items():
                if expected := cause_for(bomb, lan):
                    yield _refused(
                        f"{port}: {name}", partial(message_refusal, server, bomb.build()), expected
                    )
                    answered.append(answers(server, corpus.test[0]))
            yield Figure(
                f"{port}: bombs after which the server answered", sum(answered), "", at_least=len(answered)
            )
            yield Figure(f"{port}: errors in the server's log", len(server.faults()), "", at_most=0)


@contextmanager
def capped_process() -> Iterator[ProcessPoolExecutor]:
    """One that has already imported the readers."""
    with ProcessPoolExecutor(1, get_context("spawn"), import_module, (read_file.__module__,)) as pool:
        with patch.dict(os.environ, _ONE_THREAD):
            _cap(pool.submit(os.getpid).result())
        yield pool


@contextmanager
def capped_server(*options: object, lan: bool) -> Iterator[Observed]:
    with ExitStack() as stack:
        with patch.dict(os.environ, _ONE_THREAD):
            server = stack.enter_context(observed(*options, lan=lan))
        _cap(server.process.pid)
        yield server


def file_refusal(pool: ProcessPoolExecutor, read: Callable[[Path], object], path: Path) -> str:
    """Why the file is refused, with `FILE` for its path; or nothing if it is read."""
    try:
        pool.submit(read, path).result()
    except InputError as error:
        return str(error).replace(str(path), "FILE")
    return ""


def message_refusal(server: Observed, frames: list[bytes]) -> str:
    """The error's message or `CUT_OFF`, or nothing if the server takes the message or says nothing."""
    channel: Channel = (
        TlsChannel(read_link(server.address()), new_key(), _PATIENCE_S)
        if server.credentials
        else ZmqChannel(server.address(), _PATIENCE_S)
    )
    with closing(channel):
        try:
            channel.send(frames)
            frame = channel.receive(_PATIENCE_S)
        except ConnectionError:
            return CUT_OFF
    return reply.message if frame and isinstance(reply := decode_reply(frame), Error) else ""


def cause_for(bomb: MessageBomb, lan: bool) -> str | None:
    return CUT_OFF if lan and bomb.oversize else bomb.cause


def answers(server: Observed, drawing: object) -> bool:
    with suppress(OSError), Client(server.address(), timeout=_PATIENCE_S) as client:
        return bool(client.recognize(drawing).candidates)
    return False


def _refused(name: str, attempt: Callable[[], str], cause: str) -> Figure:
    seconds, refusal = timed(attempt)
    return Figure(name, seconds if re.search(cause, refusal) else math.inf, "s", at_most=_TARGET_S)


def _cap(pid: int) -> None:
    if sys.platform == "linux":
        psutil.Process(pid).rlimit(psutil.RLIMIT_AS, (_CAP_BYTES, _CAP_BYTES))
