from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import cv2
import numpy as np
import pytest

from airglyph.classroom.learner import Learner
from airglyph.classroom.teaching import open_learner
from airglyph.evaluation.replay_file import replay_file
from airglyph.recognizers.methods import Method
from airglyph.recognizers.model_file import save_model
from airglyph.server.board_service import BoardService
from airglyph.server.loop import Server
from airglyph.server.router import Router
from airglyph.server.running import in_background, running_server
from airglyph_capture.boards import open_boards
from airglyph_capture.recording import Recorder, ServedBy
from airglyph_capture.serving_address import note_serving_address
from airglyph_protocol import limits
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.client import Client
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Undo

VEE = [[[0.1, 0.1], [0.2, 0.3], [0.3, 0.1]]]
HOOK = [[[0.1, 0.1], [0.4, 0.1], [0.4, 0.2]]]
STEP = [[[0.1, 0.3], [0.2, 0.3], [0.2, 0.1], [0.5, 0.1]]]


def best(client, strokes, writer=None):
    return client.recognize(strokes, writer=writer).candidates[0].label


def test_a_client_teaches_from_an_image_or_strokes_then_lists_and_forgets(nearest, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LISTED_LESSONS", 1)
    page = cv2.polylines(np.full((400, 400), 255, np.uint8), np.int32(np.array(VEE) * 1000), False, 0, 3)
    image = cv2.imencode(".png", page)[1].tobytes()
    with running_server(nearest) as address, Client(address) as client:
        shared, habit = client.teach("vee", image=image), client.teach("tall", HOOK, writer="ann")
        assert client.teach("vee", image=image) == shared
        assert (best(client, VEE), best(client, HOOK), best(client, HOOK, "ann")) == ("vee", "flat", "tall")
        assert [lesson.lesson for lesson in client.lessons()] == [habit, shared]
        assert [lesson.label for lesson in client.lessons("bob")] == ["vee"]
        with pytest.raises(InputError) as refusal:
            client.teach("junk", image=b"no image")
        assert refusal.value.code == "bad_image"
        client.forget(shared, habit, 99)
        assert (client.lessons(), best(client, VEE), best(client, HOOK, "ann")) == ([], "flat", "flat")


def test_others_are_answered_while_a_lesson_is_learned_and_no_lesson_is_lost(nearest, monkeypatch):
    learning, release, taught = Event(), Event(), type(nearest).taught

    def slowly(self, lessons):
        if lessons:
            learning.set()
            assert release.wait(20)
        return taught(self, lessons)

    def teach(label, strokes):
        with Client(address) as teacher:
            return teacher.teach(label, strokes)

    monkeypatch.setattr(type(nearest), "taught", slowly)
    with running_server(nearest) as address, Client(address) as client, ThreadPoolExecutor() as pool:
        lessons = pool.map(teach, ["vee", "hook", "vee"], [VEE, HOOK, VEE])
        assert learning.wait(20)
        assert best(client, VEE) == "flat"
        release.set()
        assert sorted(set(lessons)) == [1, 2]
        assert (best(client, VEE), best(client, HOOK)) == ("vee", "hook")


def test_a_recording_replays_with_the_lessons_of_each_moment(nearest, store, tmp_path, monkeypatch):
    earlier = Learner(store, nearest)
    earlier.teach("step", STEP)
    earlier.forget(earlier.teach("gone", VEE))
    with running_server(nearest, store=store) as address, BoardClient(address, writer="ann") as ann:
        ann.draw(HOOK)
        ann.choose([candidate.label for candidate in ann.validate().candidates].index("tall"))
    with (
        Recorder(path := tmp_path / "r", ServedBy()) as recorder,
        running_server(nearest, recorder, store) as address,
        Client(address) as client,
        BoardClient(address, writer="ann", pause_ms=0) as ann,
    ):
        seen = [best(client, STEP), best(client, HOOK, "ann")]
        ann.apply(Undo(ann.new_id()))
        seen.append(ann.validate().candidates[0].label)
        ann.teach("hook")
        lesson = client.teach("vee", VEE)
        seen += [best(client, HOOK), best(client, VEE)]
        client.forget(lesson)
        seen.append(best(client, VEE))
    assert seen[:5] == ["step", "tall", "step", "hook", "vee"]
    assert seen[5] != "vee"
    monkeypatch.setattr("airglyph.evaluation.replay_file.load_recognizer", lambda *_: nearest)
    replay = replay_file(path)
    assert [outcome.reply.candidates[0].label for outcome in replay.outcomes] == seen
    assert not replay.regressed


def test_a_replayed_choice_teaches_its_habit_though_the_ranks_have_swapped(nearest, tmp_path, monkeypatch):
    with (
        Recorder(path := tmp_path / "r", ServedBy()) as recorder,
        running_server(nearest, recorder) as address,
        Client(address) as client,
        BoardClient(address, writer="ann", pause_ms=0) as ann,
    ):
        ann.draw(HOOK)
        assert ann.validate().candidates[1].label == "tall"
        ann.choose(1)
        assert best(client, HOOK, "ann") == "tall"
    swapped = type(nearest)().fit(nearest.drawings_, ["tall", "flat"])
    monkeypatch.setattr("airglyph.evaluation.replay_file.load_recognizer", lambda *_: swapped)
    assert [outcome.reply.candidates[0].label for outcome in replay_file(path).outcomes] == ["tall", "tall"]


def test_a_replay_leaves_a_running_servers_lessons_alone(nearest, tmp_path):
    with (
        Recorder(tmp_path / "r", ServedBy()) as recorder,
        running_server(nearest, recorder) as address,
        Client(address) as client,
    ):
        client.teach("vee", VEE)
    with running_server(nearest) as address, pytest.raises(InputError, match="--address"):
        replay_file(tmp_path / "r", address=address)


def test_the_command_goes_through_the_server_if_one_runs_or_else_to_the_folder(
    nearest, tmp_path, run_airglyph
):
    def lessons(*arguments):
        finished = run_airglyph("lessons", *arguments, "--data-dir", tmp_path)
        return finished.stdout + finished.stderr

    with open_boards(tmp_path) as store, Router(0) as router, Client(router.address) as client:
        note_serving_address(tmp_path, router.address)
        Learner(store, nearest, "digits").teach("vee", VEE)
        with in_background(Server(router, partial(BoardService, Learner(store, nearest, "technical")))):
            client.teach("vee", VEE)
            client.teach("tall", HOOK, writer="ann")
            assert lessons("forget", "--writer", "ann") == "Forgot 1 lesson.\n"
            assert best(client, HOOK, "ann") == "flat"
    assert "digits and technical" in lessons("forget", "--label", "vee")
    assert "no lesson 9" in lessons("forget", 1, 9)
    assert lessons("forget", 1) == "Forgot 1 lesson.\n"
    subject, row = lessons("list").splitlines()
    assert (subject, row.split()[0], row.split()[3:]) == ("technical", "2", ["vee", "for", "everyone"])


def test_the_default_method_learns_from_python_and_a_later_server_knows_it(shapes, tmp_path, start_server):
    save_model(Method().build().fit(shapes), model := tmp_path / "shapes.model")
    with open_learner(model=model, data_dir=tmp_path) as learner:
        learner.teach("vee", VEE)
    served = start_server("--model", model, "--data-dir", tmp_path)
    with Client(served.address) as client:
        assert best(client, [[[10, 10], [21, 31], [30, 9]]]) == "vee"
        assert [best(client, drawing) for drawing in shapes[:3]] == ["cross", "square", "tee"]
    with pytest.raises(InputError, match="another server"), open_learner(model=model, data_dir=tmp_path):
        pass
