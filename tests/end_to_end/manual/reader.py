"""Someone who types a page's samples in, in order, in the current folder."""

import sys
from contextlib import ExitStack
from unittest.mock import patch

import pytest
import zmq
from tests.end_to_end.manual.command_lines import main, parse
from tests.end_to_end.manual.pages import DATA_LANGUAGES, ROOT

from airglyph_protocol.client import DEFAULT_ADDRESS


class Reader(ExitStack):
    """No sample meets another's port: servers take free ones, and clients are led to the test's own."""

    def __init__(self, request):
        super().__init__()
        self.fixture = request.getfixturevalue
        self.names = {}
        """The Python samples' globals."""
        self.server_for = None
        """Gives the address that stands for the default one, for a sample."""
        self.while_serving = lambda address: None
        """What happens between a server's start and its Ctrl-C."""

    def follow(self, page, sample):
        """The lines that the sample prints. Raises if it fails."""
        capsys = self.fixture("capsys")
        capsys.readouterr()
        if sample.language == "sh":
            self._run_command(sample.words)
        elif sample.language == "python":
            self._run_python(page, sample)
        else:
            assert sample.language in DATA_LANGUAGES, f"nothing here runs {sample.language}"
        return capsys.readouterr().out.splitlines()

    def airglyph(self, *arguments):
        """Run a command in this process."""
        with patch.object(sys, "argv", ["airglyph", *arguments]), pytest.raises(SystemExit) as ending:
            main()
        assert not ending.value.code, ending.value.code

    def _run_command(self, words):
        assert words[0] == "airglyph", f"nothing here runs {words[0]}"
        assert "--lan" not in words, "tests stay off the network"
        assert "--address" not in words, "that is no server of the test's"
        parse(words)
        if words[1] == "serve" or words[1:3] == ["study", "run"]:
            server = self.fixture("start_server")(command=[*words[1:], "--web-port", "0"])
            self.while_serving(server.address)
            server.process.terminate()
            server.process.wait()
        else:
            self.airglyph(*words[1:])

    def _run_python(self, page, sample):
        connect = zmq.Socket.connect

        def redirected(socket, address):
            return connect(socket, self.server_for(sample) if address == DEFAULT_ADDRESS else address)

        known = set(self.names)
        with patch.object(zmq.Socket, "connect", redirected):
            exec(compile("\n" * (sample.line - 1) + sample.text, ROOT / page, "exec"), self.names)
        for name in [name for name in self.names if name.startswith("test_") and name not in known]:
            self.names[name](self.fixture("airglyph_replay"))
