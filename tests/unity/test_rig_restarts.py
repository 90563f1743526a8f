"""The server is killed while the pen is down, at each stage of the previous stroke's delivery."""

import json
import os
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from itertools import chain

import numpy as np
import psutil
import pytest

from airglyph.evaluation.bench.processes import serving
from airglyph.evaluation.poses import Wand, as_lines, paced
from airglyph.ink.hand import Control
from airglyph.recognizers.methods import Method
from airglyph.recognizers.model_file import save_model
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.drawing import Drawing

KILLS = int(os.environ.get("AIRGLYPH_RIG_KILLS", "8"))
MOMENTS = ("never arrived", "stored, but the rig was not told", "racing", "acknowledged")


class Relay:
    """Passes bytes between the rig and the server of the moment, and can lose those going one way."""

    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.port, self.losing, self.lost = None, None, b""
        threading.Thread(target=self._accept, daemon=True).start()

    def lose(self, direction):
        self.losing, self.lost = direction, b""

    def wait_to_lose(self, word):
        deadline = time.monotonic() + 20
        while word not in self.lost:
            assert time.monotonic() < deadline
            time.sleep(0.001)

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=self.listener.accept()[:1], daemon=True).start()

    def _serve(self, client):
        with client, suppress(OSError):
            if port := self.port:
                with socket.create_connection(("127.0.0.1", port)) as server:
                    threading.Thread(target=self._pass, args=(client, server, "up"), daemon=True).start()
                    self._pass(server, client, "down")

    def _pass(self, source, sink, direction):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if self.losing == direction:
                    self.lost += data
                else:
                    sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


def dash(number):
    row, column = divmod(number, 20)
    return paced([np.array([[0.05, 0.05], [0.11, 0.08]]) + np.array([0.095 * column, 0.09 * row])])


@pytest.fixture
def model(tmp_path):
    drawings = [Drawing((np.array([[0.0, 0], [1, slope]]),), label=str(slope)) for slope in (0, 1, -1)]
    save_model(Method("deep-elm", hidden=(5, 10), members=1).build().fit(drawings * 4), tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.timeout(60 + 10 * KILLS)
def test_killing_the_server_in_mid_stroke_loses_and_doubles_nothing(rig, model, tmp_path):
    rng, wand, relay = np.random.default_rng(0), Wand(Control.RAY, 1.0), Relay()
    strokes = [dash(number) for number in range(2 * KILLS + 1)]
    command = rig.command("-", "--server", relay.address, "--timeout", 30)
    with ExitStack() as stack:
        stack.enter_context(relay.listener)
        player = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        stack.callback(player.kill)
        printed = map(json.loads, player.stdout)

        def start():
            server = stack.enter_context(serving("--model", model, "--data-dir", tmp_path))
            relay.losing, relay.port = None, int(server.address.rsplit(":", 1)[1])
            return server

        def play(*steps):
            player.stdin.write(as_lines([*chain(*steps), {"mark": "played"}]))
            player.stdin.flush()
            return next(line for line in printed if line["type"] == "mark")

        server = start()
        play(wand.begin())
        for kill in range(KILLS):
            moment = MOMENTS[kill % len(MOMENTS)]
            play([{"wait": "stored"}])
            finished, under_way = (list(wand.draw(stroke)) for stroke in strokes[2 * kill : 2 * kill + 2])
            cut = -int(rng.integers(2, 10))
            relay.lose({"never arrived": "up", "stored, but the rig was not told": "down"}.get(moment))
            state = play(finished, [{"wait": "stored"}] * (moment == "acknowledged"), under_way[:cut])
            if relay.losing:
                relay.wait_to_lose(b"controller" if relay.losing == "up" else b"done")
                assert state["unconfirmed"] == 1
            else:
                time.sleep(rng.uniform(0, 0.004))
            assert state["drawing"]
            relay.port, process = None, psutil.Process(server.pid)
            for victim in (*process.children(), process):  # on Windows a venv's python.exe is a launcher
                victim.kill()

            if rng.random() < 0.5:
                play(under_way[cut:])  # the pen lifts while the server is away
                server = start()
            else:
                server = start()
                play([{"wait": "stored"}], under_way[cut:])  # the rig rejoins with the pen still down
        play(wand.draw(strokes[-1]))
        player.stdin.close()
        shown = next(line for line in printed if line["type"] == "board")
        with BoardClient(server.address, writer="observer") as observer:
            stored = [item.lines for _, item in sorted(observer.join().items.items())]
        fresh = rig.play(Wand(Control.RAY, 1.0).begin(), server.address)["board"][0]

    ends = np.array([stroke[0][[0, -1]] for stroke in strokes])
    for board in (stored, [item["lines"] for item in shown["items"]]):
        assert len(board) == len(strokes)
        assert np.array([[line[0], line[-1]] for (line,) in board]) == pytest.approx(ends, abs=0.015)
    assert ink_triangles(shown) == ink_triangles(fresh) > 0


def ink_triangles(board):
    return sum(count for name, count in board["triangles"].items() if "ink" in name or name == "stroke")
