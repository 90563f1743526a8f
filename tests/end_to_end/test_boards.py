import re
import time
from functools import partial

import msgpack
import numpy as np
import pytest
import zmq

from airglyph.classroom.learner import Learner
from airglyph.evaluation.replay_file import replay_file
from airglyph.evaluation.replay_report import summarise
from airglyph.ink.simulated_board import screenshot
from airglyph.recognizers.methods import Method
from airglyph.recognizers.model_file import load_model, save_model
from airglyph.server import quotas
from airglyph.server.board_service import BoardService
from airglyph.server.loop import Server
from airglyph.server.router import Router
from airglyph.server.running import in_background, running_server
from airglyph_capture.boards import open_boards
from airglyph_capture.recording import Recorder, ServedBy
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.client import Client
from airglyph_protocol.codec import encode
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import AddStroke, Choose, Hello, Keep, Points, Screenshot, Undo


@pytest.fixture(scope="module")
def recognizer(shapes_model):
    return load_model(shapes_model)


def labels(client):
    return [put.label for put in client.mirror.items.values()]


def test_a_kill_loses_nothing_acknowledged_and_the_client_carries_on(
    start_server, run_airglyph, shapes_model, shapes, tmp_path
):
    arguments = ["--model", shapes_model, "--data-dir", tmp_path]
    server = start_server(*arguments)
    with BoardClient(server.address, writer="w", timeout=30) as board:
        board.draw([stroke * 0.25 + 0.5 for stroke in shapes[1].strokes])
        assert board.validate().candidates[0].label == "square"
        second = run_airglyph("serve", "--port", 0, *arguments)
        assert (second.returncode, "another server is using it" in second.stderr) == (1, True)
        server.process.kill()
        server.process.wait()
        start_server(*arguments, "--port", server.address.rpartition(":")[2])
        board.choose()
        (symbol,) = board.mirror.items.values()
        points = np.concatenate(symbol.lines)
        assert symbol.label == "square"
        np.testing.assert_allclose(
            [points.min(axis=0), points.max(axis=0)], [[0.5] * 2, [0.75] * 2], atol=0.03
        )


def test_broken_points_get_no_answer_and_a_second_type_is_refused(recognizer):
    twice = b"\x83" + b"".join(map(msgpack.packb, ["type", "recognize", "type", "undo", "id", "x"]))
    with (
        running_server(recognizer) as address,
        zmq.Context() as context,
        context.socket(zmq.DEALER) as socket,
    ):
        socket.rcvtimeo = 10_000
        socket.connect(address)
        socket.send(msgpack.packb({"type": "points", "id": "broken"}))
        socket.send(twice)
        reply = msgpack.unpackb(socket.recv())
    assert (reply["id"], reply["code"]) == ("x", "bad_message")


def test_members_that_leave_or_stop_reading_are_dropped_while_others_go_on(recognizer, store, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_UNREAD_BYTES", 2**20)
    monkeypatch.setattr(quotas, "LIVE_INK_BYTES", quotas.BYTES)
    line = [[0.5, 0.5]] * 5000
    with (
        Router(0) as router,
        in_background(server := Server(router, partial(BoardService, Learner(store, recognizer)))),
        BoardClient(router.address, writer="w", pause_ms=0) as writer,
        zmq.Context() as context,
        context.socket(zmq.DEALER) as deaf,
    ):
        deaf.rcvhwm, deaf.rcvbuf, deaf.linger = 1, 4096, 0
        deaf.connect(router.address)
        deaf.send(encode(Hello(protocol=1, writer="deaf")))
        assert deaf.poll(10_000)
        with BoardClient(router.address, writer="leaver") as leaver:
            leaver.join()
        for _ in range(500):
            writer.stream(Points(writer.new_id(), 0, line))
            writer.apply(Keep(writer.new_id()))
            if len(server.service.room.members) == 1:
                break
        assert [session.writer for session in server.service.room.members] == ["w"]


@pytest.fixture(scope="module")
def lesson(tmp_path_factory, recognizer, shapes_model, shapes):
    """Two writers on a board that already holds a symbol, pending ink with an offer, and history."""
    path, (cross, square, tee) = tmp_path_factory.mktemp("lesson") / "lesson.rec", shapes[:3]
    first = AddStroke("first", square.strokes[0].tolist())
    with open_boards(None) as store:
        with running_server(recognizer, store=store) as address, BoardClient(address, writer="a") as a:
            a.apply(first)
            a.validate()
            a.choose()
            a.draw(cross.strokes)
            a.validate()
        with (
            Recorder(path, ServedBy(model=str(shapes_model))) as recorder,
            running_server(recognizer, recorder, store) as address,
            BoardClient(address, writer="a", pause_ms=150) as a,
            BoardClient(address, writer="b", send="screenshots", pause_ms=0) as b,
            Client(address) as plain,
        ):
            a.apply(first)
            a.choose()
            b.draw(square.strokes)
            a.apply(Undo(a.new_id()))
            a.wait_until(lambda mirror: mirror.panel.offer)
            a.choose()
            plain.recognize(square)
            a.stream(Points("bar", 0, [[0, 0, 0]]))
            b.wait_until(lambda mirror: mirror.live)
            a.apply(AddStroke("bar", tee.strokes[0].tolist()))
            a.stream(Points("stem", 0, [[0.5, 0, 0]]))
            time.sleep(0.2)
            a.apply(AddStroke("stem", tee.strokes[1].tolist()))
            a.wait_until(lambda mirror: mirror.panel.offer)
            b.validate()
            b.apply(
                Screenshot(b.new_id(), b.mirror.ticket, screenshot(square.strokes, np.random.default_rng(0)))
            )
            with pytest.raises(InputError, match="no longer"):
                b.apply(Choose(b.new_id(), 99))
            a.choose()
            b.choose()
            assert labels(b) == ["square", "cross", "tee", "square"]
    return path


@pytest.mark.parametrize("paced", [False, True])
def test_a_recorded_lesson_replays_unchanged_at_any_pace(lesson, paced):
    replay = replay_file(lesson, paced=paced)
    assert replay.accuracy == 1
    replies = [outcome.reply for outcome in replay.outcomes]
    assert replies.pop().code == "stale_offer"
    assert [reply.candidates[0].label for reply in replies] == ["cross", "square", "tee", "square"]


def test_candidates_that_another_model_changes_are_reported(lesson, shapes, tmp_path):
    renamed = [drawing.label.replace("tee", "hammer") for drawing in shapes]
    save_model(Method("deep-elm", hidden=(20, 200)).build().fit(shapes, renamed), tmp_path / "model")
    summary = summarise(replay_file(lesson, model=tmp_path / "model"))
    assert re.search(r"Changed \(1\):\n  pause after request \d+: was tee .* now hammer", summary)


def test_a_replay_leaves_a_running_servers_boards_alone(lesson, recognizer, store):
    with running_server(recognizer, store=store) as address, pytest.raises(InputError, match="--address"):
        replay_file(lesson, address=address)
    assert store.count() == 0
