"""What `serve` and `study run` share: the ports, the opening lines, and stopping."""

import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from airglyph.cli import heap
from airglyph.cli.codes import print_invitation
from airglyph.cli.interruption import STOP_SIGNALS

if TYPE_CHECKING:
    from airglyph.server.credentials import Credentials
    from airglyph.server.gate import Gate
    from airglyph.server.ports import Ports
    from airglyph.server.service import Service, Transport
    from airglyph_capture.recording import Recorder

_SWITCH_INTERVAL_S = 0.0005  # the loop waits this long for a busy worker after every system call

PortOption = Annotated[
    int, typer.Option(min=0, max=65535, metavar="N", help="The ZeroMQ port; 0 picks a free one.")
]
WebPortOption = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=65535,
        metavar="N",
        help="The page's port; 0 picks a free one. [default: 8555, or a free one if that is taken]",
    ),
]
LanOption = Annotated[
    bool, typer.Option("--lan", help="Let other devices in, over TLS and with a teacher's or student's code.")
]


@dataclass
class Venue:
    """Open ports, on which nothing is served yet."""

    ports: "Ports"
    credentials: "Credentials | None"
    gate: "Gate | None"
    data_dir: Path

    def run(
        self,
        make_service: Callable[["Transport", Callable[[], float]], "Service"],
        subject: str,
        recorder: "Recorder | None" = None,
    ) -> None:
        """The ready line is printed once a stop signal would let the server answer what it has taken in."""
        from airglyph.server.loop import Server

        with Server(self.ports, make_service, recorder, gate=self.gate) as server:
            sys.setswitchinterval(_SWITCH_INTERVAL_S)
            heap.settle_for_serving()
            _on_stop_signals(server.stop)
            print(f"Page: {self.ports.page}")
            print(f"Ready with {subject} (Ctrl-C stops) on {self._invite()}", flush=True)
            server.run()

    def _invite(self) -> str:
        """Print how to join, if other devices can. Returns the address of the ZeroMQ port."""
        if self.credentials is None:
            return self.ports.address
        from airglyph.server.network import own_addresses
        from airglyph_capture.database import default_data_dir

        port, web_port, hosts = self.ports.port, self.ports.web_port, own_addresses()
        self.credentials.note_ports(port, web_port)
        print_invitation("Students", self.credentials.link("student", hosts[0], port, web_port), hosts[1:])
        option = "" if self.data_dir == default_data_dir() else f' --data-dir "{self.data_dir}"'
        print(f"For the teacher's code, out of the class's sight: airglyph codes{option}")
        return f"tls://{hosts[0]}:{port}"


@contextmanager
def serving(
    port: int, web_port: int | None, lan: bool, data_dir: Path | None
) -> Iterator[tuple[Venue, ExitStack]]:
    """The open ports, and a stack for what is served on them. A stop signal leaves the block quietly."""
    from airglyph.server.credentials import Credentials
    from airglyph.server.gate import Gate
    from airglyph.server.ports import Ports
    from airglyph_capture.database import default_data_dir

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    heap.share_between_threads()
    _on_stop_signals(_interrupt)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = data_dir or default_data_dir()
        credentials = Credentials(folder) if lan else None
        gate = Gate(credentials.codes) if credentials else None
        if port == 0 and web_port is None:
            web_port = 0  # a throwaway server leaves the usual port to the one that people have bookmarked
        ports = stack.enter_context(Ports(port, web_port, credentials.tls if credentials else None))
        yield Venue(ports, credentials, gate, folder), stack


def _on_stop_signals(action: Callable[[], None]) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: action())


def _interrupt() -> None:
    raise KeyboardInterrupt
