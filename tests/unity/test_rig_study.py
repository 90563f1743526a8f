"""Small studies through the real rig, server and store."""

import os
import random
import threading
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from importlib.metadata import version

import cv2
import numpy as np
import pytest

from airglyph.evaluation.participant import Participant, Slip
from airglyph.evaluation.poses import Wand, paced, pressing
from airglyph.ink.hand import Control
from airglyph_capture.datasets import Role, open_dataset
from airglyph_capture.study_progress import study_progress

KILLS = int(os.environ.get("AIRGLYPH_RIG_KILLS", "8"))
DASH, POST, SLASH = paced(
    np.array([[[0.3, 0.5], [0.7, 0.5]], [[0.5, 0.7], [0.5, 1.1]], [[0.2, 1.2], [0.4, 1.0]]])
)


@pytest.fixture
def small_study(run_study, tmp_path):
    def run(settings, symbols='["diode", "resistor", "lamp"]'):
        head = f'format = 1\ntitle = "Small"\nconsent = "{"May we keep it? " * 80}"\norder = "listed"\n'
        text = f'{head}library = "electrical"\nsymbols = {symbols}\n{settings}'
        (tmp_path / "small.toml").write_text(text, encoding="utf-8")
        return run_study(tmp_path / "small.toml", tmp_path)

    return run


def stored(folder):
    with open_dataset("small", folder) as dataset:
        return list(dataset.entries()), study_progress(dataset)


def test_a_trial_keeps_all_that_was_done_in_it(rig, small_study, tmp_path):
    server = small_study('orientations = [90]\npens = ["C2"]\ndistances = [1.0]')
    person, wand, began = Participant(0, {}), Wand(Control.PROJECTION, 0.6), datetime.now(UTC)
    person.left_handed = True
    steps = [wand.stand(Control.PROJECTION, 0.6, 1.1), *wand.draw([SLASH]), *wand.hold("click")]
    steps += [*wand.draw([DASH]), *wand.lose_tracking(POST), *wand.hold("grip"), {"wait": "prompt"}]
    with rig.running(server.address, "--screenshots", tmp_path / "sent") as headset:
        person.sit_down(headset)
        person.answer(headset)
        assert {"1 of 3", "Step forward 0.1 m"} <= set(headset.play(steps[:1])[-1]["labels"])
        person.play(headset, [{"wait": "prompt"}, {"pen": "ray"}, *steps])
        (entry,), _ = stored(tmp_path)

    drawing, extra = entry.drawing, dict(entry.drawing.extra)
    assert (drawing.label, drawing.writer, entry.role, person.prompt["done"]) == (
        "diode",
        "P01",
        Role.DRAWING,
        1,
    )
    rows = zip((DASH, POST), drawing.strokes, *map(extra.pop, ("raw", "controller", "head")), strict=True)
    for meant, stroke, raw, controller, head in rows:
        assert np.array(raw) == pytest.approx(meant, abs=1e-4)
        assert 1e-3 < np.abs(stroke[:, :2] - meant).max() < 0.03
        assert np.diff(stroke[:, 2]) == pytest.approx(1000 / 90, abs=0.11)
        assert np.array(controller) == pytest.approx(
            np.array([[*at, -0.6, 0, 0, 0, 1] for at in meant]), abs=1e-4
        )
        assert np.array(head) == pytest.approx(
            np.tile([1, 0.75, -1.1, 0, 0, 0, 1], (len(meant), 1)), abs=1e-4
        )
    (erased,) = np.array(extra.pop("erased"))
    assert erased[[0, -1], :2] == pytest.approx(SLASH[[0, -1]], abs=1e-4)
    assert began.replace(microsecond=0) <= datetime.fromisoformat(extra.pop("time")) <= datetime.now(UTC)
    assert extra == {
        "study": "small",
        "trial": 1,
        "attempt": 1,
        "prompt": "diode",
        "angle": 90,
        "pen": "planar",
        "distance": 1,
        "measured_distance": pytest.approx(1.1, abs=1e-4),
        "hand": "left",
        "device": "simulated",
        "client": f"rig {version('airglyph')}",
        "server": version("airglyph"),
        "duration_ms": pytest.approx(drawing.strokes[1][-1, 2] - drawing.strokes[0][0, 2]),
        "area": pytest.approx(person.prompt["area"]),
        "tracking_lost": [1],
        "erasures": 1,
    }

    assert drawing.image == (tmp_path / "sent" / "0001.png").read_bytes()
    picture = cv2.imdecode(np.frombuffer(drawing.image, np.uint8), cv2.IMREAD_GRAYSCALE)
    marked = np.argwhere(picture != picture[0, 0])[:, ::-1] / 512
    assert picture.shape == (768, 1024)
    assert [*marked.min(axis=0), *marked.max(axis=0)] == pytest.approx([0.3, 0.5, 0.7, 1.1], abs=0.01)


def test_two_participants_skip_redo_leave_and_resume_at_once(rig, small_study, tmp_path):
    server = small_study("practice = 1\nbreak_every = 2")
    first, second = Participant(1, {}), Participant(2, {Slip.ERASURE: 1})
    with rig.running(server.address, "--writer", "a") as a, rig.running(server.address, "--writer", "b") as b:
        first.sit_down(a)
        second.sit_down(b)
        for _ in range(3):  # consent, practice and the first trial
            first.answer(a)
            second.answer(b)
        first.play(a, pressing("Redo previous...", "Yes, redo"))
        first.answer(a)
        first.play(a, pressing("Skip...", "Yes, skip"))
        assert first.prompt["stage"] == "break"
        first.play(a, pressing("Leave...", "Yes, leave"))
        while second.prompt["stage"] != "finished":
            second.answer(b)
        second.play(b, pressing("Next participant"))

    with rig.running(server.address, "--writer", "b") as b:
        first.sit_down(b)
        first.read_consent(b)
        with pytest.raises(ChildProcessError, match="pseudonym"):
            first.play(b, pressing("I agree, and have a code...", "P", "0", "9", "Done"))
        first.play(b, pressing("I agree, and have a code...", "P", "0", "1", "Done"))
        while first.prompt["stage"] != "finished":
            first.answer(b)

    entries, progress = stored(tmp_path)
    assert [(one.done, one.skipped, one.finished) for one in progress] == [(3, 1, True), (4, 0, True)]
    kept = {"P01": [], "P02": []}
    for entry in entries:
        kept[entry.drawing.writer].append(
            (entry.drawing.extra["trial"], entry.role, entry.drawing.extra["erasures"])
        )
    assert kept == {
        "P01": [(1, Role.PRACTICE, 0), (2, Role.REPLACED, 0), (2, Role.DRAWING, 0), (4, Role.DRAWING, 0)],
        "P02": [(1, Role.PRACTICE, 1), *((trial, Role.DRAWING, 1) for trial in (2, 3, 4))],
    }


def tally(trial):
    """Two strokes whose place tells which trial they were drawn for."""
    row, column = divmod(trial % 2500, 50)
    return [stroke[:12] + np.array([column, row]) * 0.005 for stroke in (DASH, POST)]


@pytest.mark.timeout(60 + 10 * KILLS)
def test_kills_of_either_side_lose_no_acknowledged_trial_and_double_none(rig, small_study, tmp_path):
    server, rng = small_study(f"repetitions = {min(40 * KILLS, 10_000)}", '["diode"]'), random.Random(0)
    person, wand, acknowledged = Participant(0, {}), Wand(Control.RAY, 1.0), 0
    with ExitStack() as stack:

        def put_on():
            headset = stack.enter_context(rig.running(server.address, "--timeout", 30))
            person.sit_down(headset)
            return headset

        def carry_on():
            """Only what is missing is drawn, so ink that a crash lost or doubled would show in the store."""
            missing = tally(person.prompt["done"])[person.shown["items"] :]
            start = wand.stand(Control.RAY, 1.0, 1.5)
            person.play(
                headset, [start, {"pen": "ray"}, *wand.draw(missing), {"wait": "stored"}, *wand.hold("grip")]
            )

        headset = put_on()
        person.answer(headset)
        for kill in range(KILLS):
            killer = threading.Timer(
                rng.uniform(0, 0.06), headset.process.kill if kill % 2 else server.restart
            )
            killer.start()
            with suppress(*[ChildProcessError] * (kill % 2)):
                while killer.is_alive():
                    carry_on()
            killer.join()
            acknowledged = person.prompt["done"]
            if kill % 2:
                stack.close()
                headset = put_on()
                assert person.prompt["done"] - acknowledged in (0, 1)
        while person.prompt["done"] < acknowledged + 2:
            carry_on()

    entries, _ = stored(tmp_path)
    assert [entry.drawing.extra["trial"] for entry in entries] == list(range(1, person.prompt["done"] + 1))
    for trial, entry in enumerate(entries):
        assert np.array(entry.drawing.extra["raw"]) == pytest.approx(np.array(tally(trial)), abs=1e-3)
        assert entry.drawing.image
