"""`airglyph serve` under observation: its memory, descriptors, threads, store and log."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from airglyph.evaluation.bench.processes import announced
from airglyph.server.binding import LOOPBACK
from airglyph.server.credentials import Credentials
from airglyph_capture.boards import FILE_NAME
from airglyph_protocol.fields import Role

# A benchmark must not open the machine to its network, so here `--lan` listens on loopback alone.
_ON_LOOPBACK = """
from airglyph.server import binding
binding.EVERY_INTERFACE = binding.LOOPBACK
import airglyph.__main__
"""
_LOG = "log.txt"


class Usage(NamedTuple):
    """On Windows, `descriptors` are handles."""

    megabytes: float
    descriptors: int
    threads: int
    store_megabytes: float


@dataclass(frozen=True)
class Observed:
    """`credentials` are those of a server with `--lan`."""

    process: psutil.Process
    port: int
    page: str
    folder: Path
    credentials: Credentials | None

    def address(self, role: Role = "student") -> str:
        """What a `Client` takes: a ZeroMQ address or a join link."""
        if self.credentials:
            return self.credentials.link(role, LOOPBACK, self.port, urlsplit(self.page).port or 0).url()
        return f"tcp://{LOOPBACK}:{self.port}"

    def usage(self) -> Usage:
        process = self.process
        if sys.platform == "win32":
            descriptors = process.num_handles()
        else:
            descriptors = process.num_fds()
        stored = sum(file.stat().st_size for file in self.folder.glob(f"{FILE_NAME}*"))
        return Usage(process.memory_info().rss / 1e6, descriptors, process.num_threads(), stored / 1e6)

    def has_clients(self) -> bool:
        return any(socket.raddr for socket in self.process.net_connections("tcp"))

    def faults(self) -> list[str]:
        """The lines of its log that report an error."""
        lines = (self.folder / _LOG).read_text("utf-8").splitlines()
        return [line for line in lines if " ERROR " in line or line.startswith("Traceback")]


@contextmanager
def observed(*options: object, lan: bool = False) -> Iterator[Observed]:
    """A server on free ports, with empty boards. Its log is copied to standard error when it ends."""
    with TemporaryDirectory() as name, (Path(name) / _LOG).open("a+", encoding="utf-8") as log:
        arguments = ["serve", "--port", "0", "--data-dir", name, *map(str, options), *["--lan"] * lan]
        command = [sys.executable, "-c", _ON_LOOPBACK, *arguments]
        with psutil.Popen(command, stdout=subprocess.PIPE, stderr=log, encoding="utf-8") as launched:
            try:
                page, address = announced(launched.stdout)
                port = urlsplit(address).port or 0
                # On Windows, a venv's python.exe is a launcher.
                process = next(iter(launched.children()), launched)
                yield Observed(process, port, page, Path(name), Credentials(Path(name)) if lan else None)
            finally:
                if launched.poll() is None:
                    launched.terminate()
                launched.wait()
                log.seek(0)
                sys.stderr.write(log.read())
