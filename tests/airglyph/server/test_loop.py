import errno
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from threading import Event

import msgpack
import numpy as np
import pytest
import zmq

from airglyph.classroom.learner import Learner
from airglyph.recognizers.recognizer import Recognizer
from airglyph.server.board_service import BoardService
from airglyph.server.loop import WORKERS, Server
from airglyph.server.router import Router
from airglyph.server.running import in_background, running_server
from airglyph_capture.recording import Recorder, ServedBy
from airglyph_protocol.client import Client
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MESSAGE_BYTES

FLAT, TALL = [[[0, 0], [9, 1]]], [[[0, 0], [1, 9]]]


class Proportions(Recognizer):
    """Tells flat ink from tall. The image `slow`, and long ink, wait for `release`; `fault` raises."""

    def __init__(self):
        self.classes_ = np.array(["flat", "tall"])
        self.waiting, self.release = Event(), Event()

    def _fit(self, drawings, labels):
        raise NotImplementedError

    def _describe(self, drawing):
        if drawing.image == b"fault":
            raise RuntimeError("private detail")
        if drawing.image == b"slow" or sum(map(len, drawing.strokes)) > 10_000:
            self.waiting.set()
            assert self.release.wait(20)
        if drawing.image:
            return np.float32([2, 1])
        if not drawing.strokes:
            raise InputError("no ink", "empty_drawing")
        return np.ptp(np.concatenate(drawing.strokes)[:, :2], axis=0)

    def _score(self, features):
        return features / np.sum(features, axis=1, keepdims=True)


@pytest.fixture
def recognizer():
    return Proportions()


@pytest.fixture
def address(recognizer):
    with running_server(recognizer) as address:
        yield address
        recognizer.release.set()


@pytest.fixture
def connect():
    with zmq.Context() as context, ExitStack() as sockets:

        def connect(address, kind=zmq.DEALER, **settings):
            socket = sockets.enter_context(context.socket(kind))
            for name, value in {"linger": 0, "rcvtimeo": 10_000, "sndtimeo": 10_000, **settings}.items():
                setattr(socket, name, value)
            socket.connect(address)
            return socket

        yield connect


def ask(socket, id, **fields):
    socket.send(msgpack.packb({"type": "recognize", "id": id, **fields}))


def reply(socket):
    return msgpack.unpackb(socket.recv())


def best(address, strokes=None, image=None):
    with Client(address) as client:
        return client.recognize(strokes, image).candidates[0].label


@pytest.mark.parametrize(
    ("kind", "settings"), [(zmq.DEALER, {}), (zmq.REQ, {}), (zmq.REQ, {"req_correlate": 1})]
)
@pytest.mark.parametrize("image", [None, b"png"])
def test_dealer_and_req_need_no_handshake(address, connect, kind, settings, image):
    socket = connect(address, kind, **settings)
    ask(socket, "x", strokes=[[[0, 0, 0], [2, 1, 11]]], image=image)
    candidates = [
        {"label": "flat", "score": pytest.approx(2 / 3)},
        {"label": "tall", "score": pytest.approx(1 / 3)},
    ]
    assert reply(socket) == {"type": "candidates", "id": "x", "candidates": candidates, "unknown": False}


@pytest.mark.parametrize(
    ("frames", "code", "id"),
    [
        ([b""], "bad_message", None),
        ([b"\xc1image"], "bad_message", None),
        ([msgpack.packb({"id": 1, "type": "dance"})], "unknown_type", 1),
        ([msgpack.packb({"id": 2, "type": "recognize"})], "empty_drawing", 2),
        ([msgpack.packb({"id": 3, "type": "recognize"}), b"png"], "bad_message", 3),
        ([msgpack.packb({"id": 4, "type": "recognize"}), b""], "bad_message", 4),
        ([b"x"] * 200, "bad_message", None),
        ([msgpack.packb({"type": "recognize", "image": bytes(MAX_MESSAGE_BYTES), "id": 5})], "too_large", 5),
    ],
)
def test_a_bad_request_gets_exactly_one_error(address, connect, frames, code, id):
    socket = connect(address)
    socket.send_multipart(frames)
    error = reply(socket)
    assert (error["type"], error["code"], error["id"]) == ("error", code, id)
    ask(socket, "next", image=b"png")
    assert reply(socket)["id"] == "next"


def test_a_fault_is_logged_and_answered_without_its_details(address, caplog):
    with pytest.raises(InputError) as refusal:
        best(address, image=b"fault")
    assert refusal.value.code == "internal_error"
    assert "private detail" not in str(refusal.value)
    assert "private detail" in caplog.text
    assert best(address, TALL) == "tall"


def test_many_clients_each_get_their_own_answers(address):
    with ThreadPoolExecutor(16) as pool:
        labels = pool.map(lambda ink: best(address, *ink), [(FLAT,), (TALL,), (None, b"png")] * 30)
        assert list(labels) == ["flat", "tall", "flat"] * 30


def test_thousands_of_requests_sent_before_reading_are_all_answered_in_order(address, connect):
    socket = connect(address)
    for id in range(3000):
        ask(socket, id, strokes=FLAT)
    assert [reply(socket)["id"] for _ in range(3000)] == list(range(3000))


@pytest.mark.parametrize("slow", [{"image": b"slow"}, {"strokes": [[[0.5, 0.5], [1, 2]] * 6000]}])
def test_slow_work_holds_up_no_strokes_and_no_other_client(address, connect, recognizer, slow):
    socket = connect(address)
    for id in range(2 * WORKERS):
        ask(socket, id, **slow)
    ask(socket, "quick", strokes=FLAT)
    assert reply(socket)["id"] == "quick"
    assert best(address, image=b"png") == "flat"
    recognizer.release.set()
    assert [reply(socket)["id"] for _ in range(2 * WORKERS)] == list(range(2 * WORKERS))


def test_a_flood_of_images_is_told_busy_while_others_are_served(recognizer, store, connect):
    with (
        Router(0) as router,
        in_background(Server(router, partial(BoardService, Learner(store, recognizer)), backlog_bytes=2**20)),
    ):
        flood = connect(router.address)
        for id in range(50):
            ask(flood, id, image=b"slow")
        refused = [reply(flood) for _ in range(34)]
        assert [(error["id"], error["code"]) for error in refused] == [(id, "busy") for id in range(16, 50)]
        assert best(router.address, image=b"png") == "flat"
        recognizer.release.set()
        assert [reply(flood)["id"] for _ in range(16)] == list(range(16))


def test_a_client_that_never_reads_loses_its_replies_and_holds_up_nobody(recognizer, store, connect, caplog):
    recognizer.classes_ = np.array(["flat", "tall" * 20_000])  # large replies fill TCP's buffers sooner
    with (
        Router(0, max_unread_replies=10) as router,
        in_background(Server(router, partial(BoardService, Learner(store, recognizer)))),
    ):
        deaf = connect(router.address, rcvhwm=1)
        for id in range(5000):
            ask(deaf, id, strokes=FLAT)
            if id % 50 == 0:
                assert best(router.address, FLAT) == "flat"
            if caplog.records:
                break
        assert best(router.address, FLAT) == "flat"
    assert caplog.text.count("dropping replies") == 1


def test_a_client_that_leaves_before_its_answer_does_no_harm(address, connect, recognizer):
    socket = connect(address)
    ask(socket, 1, image=b"slow")
    ask(socket, 2, strokes=FLAT)
    assert reply(socket)["id"] == 2
    socket.close()
    assert best(address, TALL) == "tall"
    recognizer.release.set()
    assert best(address, image=b"png") == "flat"


def test_stopping_answers_what_was_taken_in(recognizer, store, connect):
    with (
        Router(0) as router,
        in_background(server := Server(router, partial(BoardService, Learner(store, recognizer)))),
    ):
        socket = connect(router.address)
        ask(socket, "running", image=b"slow")
        ask(socket, "waiting", image=b"slow")
        ask(socket, "quick", strokes=FLAT)
        assert reply(socket)["id"] == "quick"
        assert recognizer.waiting.wait(20)
        server.stop()
        recognizer.release.set()
    answers = [reply(socket), reply(socket)]
    assert [(a["id"], a.get("code")) for a in answers] == [("running", None), ("waiting", "busy")]


def test_a_full_disk_ends_the_recording_but_not_the_service(recognizer, tmp_path, caplog):
    class OnFullDisk(Recorder):
        def sent(self, *_):
            raise OSError(errno.ENOSPC, "No space left on device")

    with OnFullDisk(tmp_path / "r", ServedBy()) as recorder, running_server(recognizer, recorder) as address:
        assert [best(address, FLAT), best(address, TALL)] == ["flat", "tall"]
    assert caplog.text.count("No space left") == 1
