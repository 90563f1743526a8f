import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from airglyph.cli.poses import poses
from airglyph.evaluation.poses import BOARD, HEADER, Wand, paced
from airglyph.ink.geometry import step_lengths
from airglyph.ink.hand import Control
from airglyph_protocol.errors import InputError

SHIPPED = Path(__file__).parents[3] / "unity_client" / "poses"
points = st.tuples(st.floats(0, BOARD[0]), st.floats(0, BOARD[1])).map(np.array)


def read(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


@given(points, st.floats(0.3, 1.5))
def test_the_ray_meets_the_board_at_the_point(point, distance):
    pose = np.array(Wand(Control.RAY, distance).aim(point)["controller"])
    ray = Rotation.from_quat(pose[3:]).apply([0, 0, 1])
    assert pose[2] == pytest.approx(-distance, abs=1e-5)
    assert (pose[:3] - ray * pose[2] / ray[2])[:2] == pytest.approx(point, abs=3e-4)


@given(points)
def test_the_planar_pen_is_held_in_front_of_the_point(point):
    pose = Wand(Control.PROJECTION, 0.6).aim(point)["controller"]
    assert pose[:3] == pytest.approx([*point, -0.6], abs=1e-5)


def test_a_steady_hand_draws_half_a_metre_a_second_at_90_hz():
    strokes = paced([np.array([[0.5, 0.5], [1.0, 0.5]])])
    assert step_lengths(strokes[0]) == pytest.approx(0.5 / 90, rel=0.02)
    press, release = (step for step in Wand(Control.RAY, 1).draw(strokes) if "trigger" in step)
    assert (press["trigger"], release["trigger"]) == (1, 0)
    assert release["t"] - press["t"] == pytest.approx(1000, abs=25)


def test_the_shipped_files_are_what_the_command_makes(tmp_path):
    poses(["resistor", "capacitor", "diode"], tmp_path)
    names = sorted(path.name for path in tmp_path.iterdir())
    assert len(names) == 8
    assert names == sorted(path.name for path in SHIPPED.glob("*.gz"))
    for name in names:
        made, shipped = read(tmp_path / name), read(SHIPPED / name)
        assert made[0] == HEADER
        for step, expected in zip(made, shipped, strict=True):
            assert step.pop("controller", []) == pytest.approx(expected.pop("controller", []), abs=1e-4)
            assert step == expected


@pytest.mark.parametrize(
    ("labels", "distance", "cause"),
    [
        (["diod"], None, "no symbol 'diod'"),
        (["diode"], [0], "--distance"),
        (["diode"], [np.nan], "--distance"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(tmp_path, labels, distance, cause):
    with pytest.raises(InputError, match=cause):
        poses(labels, tmp_path, distance=distance)
    assert not list(tmp_path.iterdir())
