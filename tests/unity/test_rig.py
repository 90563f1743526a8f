import gzip
import json
import subprocess
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from airglyph.evaluation.poses import BOARD, HEADER, Button, Wand, as_lines, paced, place
from airglyph.ink.hand import Control

POSES = Path(__file__).parents[2] / "unity_client" / "poses"
SQUARE = paced([np.array([[0.8, 0.6], [1.1, 0.6], [1.1, 0.9], [0.8, 0.9], [0.8, 0.6]])])
ZIGZAG = paced([np.c_[np.linspace(0.7, 1.2, 10), 0.7 + 0.05 * np.array([0, 0, -1, 1, -1, 1, -1, 1, 0, 0])]])
START = json.dumps(HEADER) + "\n"


def failure(rig, *arguments):
    finished = subprocess.run(rig.command(*arguments), capture_output=True, encoding="utf-8", timeout=30)
    assert finished.returncode == 1
    assert len(finished.stderr.splitlines()) == 1, finished.stderr
    return finished.stderr


@pytest.mark.parametrize(
    "name", [f"{pen}-{metres}m" for pen in ("c1", "c2") for metres in (0.3, 0.6, 1, 1.5)]
)
def test_each_shipped_file_leaves_its_three_clean_symbols_in_their_places(rig, address, name):
    printed = rig.play(POSES / f"{name}.jsonl.gz", address, "--board", name)
    labels = [line["text"] for line in printed["mark"]]
    assert labels == ["resistor", "capacitor", "diode"]
    assert [item["label"] for item in printed["board"][0]["items"]] == labels
    for number, choice in enumerate(printed["choice"]):
        assert choice["centre"] == pytest.approx(place(number), abs=0.02)


@pytest.mark.parametrize(("pen", "x"), [("ray", 1.5), ("planar", 1.0)])
def test_the_pen_decides_where_a_tilted_controller_draws(rig, address, pen, x):
    half_turn = np.arctan(0.5) / 2
    pose = [1, 0.75, -1, 0, np.sin(half_turn), 0, np.cos(half_turn)]
    steps = [HEADER, {"pen": pen}, {"t": 0, "controller": pose}, {"t": 11, "trigger": 1}]
    steps += [{"t": 200}, {"t": 211, "trigger": 0}]
    (item,) = rig.play(steps, address, "--board", pen)["board"][0]["items"]
    assert item["lines"][0][0] == pytest.approx([x, 0.75], abs=1e-3)


def test_buttons_step_to_another_candidate_and_undo_brings_the_ink_back(rig, address):
    wand = Wand(Control.RAY, 1.0)
    steps = [*wand.begin(), *wand.draw(SQUARE), *wand.press(Button.CONFIRM), {"wait": "candidates"}]
    for button in (Button.MORE, Button.NEXT, Button.NEXT, Button.PREVIOUS, Button.CONFIRM):
        steps += [*wand.rest(0.3), *wand.press(button), {"wait": "stored"}]
    printed = rig.play([*steps, *wand.undo()], address, "--board", "buttons")
    first, second = ([one["label"] for one in line["candidates"]] for line in printed["candidates"][:2])
    assert not set(first) & set(second)
    assert [line["label"] for line in printed["choice"]] == [second[1]]
    assert [item["label"] for item in printed["board"][0]["items"]] == [None]


def test_drawing_allocates_nothing_on_the_main_thread(rig, address):
    wand = Wand(Control.RAY, 1.0)
    steps = chain(wand.begin(), wand.write(SQUARE), wand.draw(SQUARE))
    frames = rig.play(steps, address, "--board", "allocation", "--timings")["timings"][0]["frames"]
    drawing = [frame["bytes"] for frame in frames if frame["phase"] == "drawing"]
    assert len(drawing) > 400
    assert sum(drawing) == 0
    assert sum(frame["bytes"] for frame in frames if frame["phase"] == "pen_up") > 0


def test_pictures_show_the_ink_and_name_the_candidates(rig, address, tmp_path):
    wand = Wand(Control.PROJECTION, 0.6)
    steps = [*wand.begin(), *wand.draw(ZIGZAG), *wand.press(Button.CONFIRM), {"wait": "candidates"}]
    printed = rig.play(steps, address, "--board", "svg", "--picture", tmp_path / "board.svg")
    text = " ".join(ElementTree.parse(tmp_path / "board.svg").getroot().itertext())
    assert f"{printed['candidates'][0]['candidates'][0]['score']:.0%}" in text
    assert "Resistor" in text

    for board in ("svg", "empty"):
        rig.play(wand.begin(), address, "--board", board, "--picture", tmp_path / f"{board}.png")
    with_ink, without = (cv2.imread(str(tmp_path / f"{board}.png")) for board in ("svg", "empty"))
    assert with_ink.shape[1] == 1400
    assert (with_ink[:800] != without[:800]).any(axis=2).sum() > 2000


def test_a_file_saved_by_another_editor_gives_the_same_board(rig, address, tmp_path):
    wand = Wand(Control.RAY, 1.0)
    text = as_lines(chain(wand.begin(), wand.reach(BOARD / 3), wand.draw(SQUARE))).decode()
    files = {
        "clean.jsonl": text.encode(),
        "windows.jsonl": text.replace("\n", "\r\n\r\n").rstrip().encode("utf-8-sig"),
        "typed.jsonl": text.replace('"ray"', '"Ray "').replace("\n", "\r").encode(),
        "wide.jsonl": text.encode("utf-16"),
        "PACKED.JSONL.GZ": gzip.compress(text.encode()),
    }
    boards = []
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        items = rig.play(tmp_path / name, address, "--board", name)["board"][0]["items"]
        boards.append([item["lines"] for item in items])
    assert len(boards[0]) == 1
    assert boards == [boards[0]] * len(files)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "line 1: a pose file begins with"),
        ('{"format": "airglyph-poses", "version": 2}', "line 1: it is of version 2"),
        (START + '\n{"t": 1, "trig', "line 3: each line must be one JSON object"),
        (START + "[" * 5000, "line 2: each line must be one JSON object"),
        (START + " " * 20_000, "line 2: it is over the limit"),
        (START + '{"t": 5}\r\n{"t": 4}', 'line 3: "t" goes back'),
        (START + '{"t": 1e999}', 'line 2: "t" must be a number'),
        (START + '{"trigger": 1}', "line 2: a line must have exactly one of"),
        (START + '{"t": 0, "trigger": 100}', 'line 2: "trigger" must be from 0 to 1'),
        (START + '{"t": 0, "grip": "yes"}', 'line 2: "grip" must be true or false'),
        (START + '{"t": 0, "controller": [1, 2, 3]}', 'line 2: "controller" must be a list of 7'),
        (START + '{"t": 0, "head": [1, 1, -1, 0, 0, 0, 0]}', "line 2: the last four numbers"),
        (START + '{"pen": "felt"}', 'line 2: "pen" must be ray or planar'),
        (START + r'{"mark": "\ud800"}', 'line 2: "mark" must be text'),
    ],
    ids=lambda value: value[-30:].strip(),
)
def test_a_broken_file_is_refused_with_its_line(rig, nobody, tmp_path, content, cause):
    (tmp_path / "poses.jsonl").write_bytes(content.encode())
    assert f"poses.jsonl, {cause}" in failure(rig, tmp_path / "poses.jsonl", "--server", nobody)


def test_a_packed_file_that_is_cut_short_is_refused(rig, nobody, tmp_path):
    (tmp_path / "cut.jsonl.gz").write_bytes((POSES / "c1-1m.jsonl.gz").read_bytes()[:-4])
    assert "cannot be unpacked" in failure(rig, tmp_path / "cut.jsonl.gz", "--server", nobody)


def test_a_missing_server_file_or_option_is_named(rig, nobody):
    poses = POSES / "c1-1m.jsonl.gz"
    assert f"running at {nobody}" in failure(rig, poses, "--server", nobody, "--timeout", 1)
    assert "missing.jsonl" in failure(rig, "missing.jsonl", "--server", nobody)
    assert "no option '--fast'" in failure(rig, poses, "--server", nobody, "--fast")
