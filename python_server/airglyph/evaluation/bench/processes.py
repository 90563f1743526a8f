"""Running `airglyph` as users do, in a process of its own."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import psutil

from airglyph.evaluation.bench.figure import Cost

_COMMAND = (sys.executable, "-m", "airglyph")


@dataclass(frozen=True)
class Served:
    address: str
    page: str
    pid: int
    seconds_to_ready: float


def run_command(*arguments: object, cache: Path | None = None) -> Cost:
    """One `airglyph` command, from start to exit. `cache` stands in for the user's cache folder."""
    started = time.perf_counter()
    with (
        subprocess.Popen(
            [*_COMMAND, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=_environment(cache),
            encoding="utf-8",
            errors="replace",
        ) as process,
        sampling_memory(process.pid) as samples,
    ):
        _, complaint = process.communicate()
    if process.returncode:
        raise ChildProcessError(
            f"airglyph {arguments[0]} ended with status {process.returncode}: {complaint}"
        )
    return Cost(time.perf_counter() - started, max(samples))


@contextmanager
def sampling_memory(pid: int) -> Iterator[list[float]]:
    """A list that gains the process's resident megabytes every 5 ms, until the block ends."""
    samples, done = [0.0], Event()

    def sample() -> None:
        with suppress(psutil.Error):
            samples.append(resident_megabytes(pid))
            while not done.wait(0.005):
                samples.append(resident_megabytes(pid))

    sampler = Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def resident_megabytes(pid: int) -> float:
    process = psutil.Process(pid)
    launched = process.children() if sys.platform == "win32" else []  # a venv's python.exe is a launcher
    return sum(p.memory_info().rss for p in (process, *launched)) / 1e6


@contextmanager
def serving(*arguments: object, cache: Path | None = None, command: str = "serve") -> Iterator[Served]:
    """A server on a free port and with empty boards, from its ready line to the end of the block."""
    started = time.perf_counter()
    with (
        TemporaryDirectory() as data_dir,
        subprocess.Popen(
            [*_COMMAND, *command.split(), "--port", "0", *map(str, arguments)],
            stdout=subprocess.PIPE,
            env=_environment(cache) | {"AIRGLYPH_DATA_DIR": data_dir},
            encoding="utf-8",
        ) as process,
    ):
        try:
            page, address = announced(process.stdout or (), command)
            yield Served(address, page, process.pid, time.perf_counter() - started)
        finally:
            process.terminate()


def announced(output: Iterable[str], command: str = "serve") -> tuple[str, str]:
    """Read a server's output as far as its ready line. Returns the addresses of its page and its port."""
    addresses = (words[-1] for words in map(str.split, output) if words[:1] in (["Page:"], ["Ready"]))
    page, address = next(addresses, ""), next(addresses, "")
    if not address:
        raise ChildProcessError(f"airglyph {command} ended before it was ready")
    return page, address


def _environment(cache: Path | None) -> dict[str, str]:
    return os.environ | ({"AIRGLYPH_CACHE": str(cache)} if cache else {})
