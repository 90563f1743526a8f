import json

import numpy as np
import pytest
from PIL import Image

from airglyph.ink.simulated_board import screenshot


def found(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_number_finds_the_others_of_its_shape_and_draws_them(run_airglyph, shapes_file, tmp_path):
    rows = found(run_airglyph("similar", shapes_file, 2, "-n", 9, "--json", "-o", tmp_path / "sheet.png"))
    assert sorted(row["number"] for row in rows) == list(range(5, 31, 3))
    assert [row["distance"] for row in rows] == sorted(row["distance"] for row in rows)
    with Image.open(tmp_path / "sheet.png") as sheet:
        assert sheet.convert("L").getextrema()[0] < 50


def test_an_image_finds_strokes_by_inner_distance(run_airglyph, shapes_file, shapes, tmp_path):
    query = tmp_path / "tee.png"
    query.write_bytes(screenshot(shapes[2].strokes, np.random.default_rng(0)))
    result = run_airglyph("similar", shapes_file, query, "--method", "inner-distance", "-n", 3)
    assert [line.split()[2] for line in result.stdout.splitlines()] == ["tee"] * 3
    assert "would overwrite" in run_airglyph("similar", shapes_file, query, "-o", query).stderr


def test_a_stored_dataset_keeps_its_numbers_and_leaves_nothing_in_the_cache(
    run_airglyph, shapes_file, tmp_path, monkeypatch
):
    monkeypatch.setenv("AIRGLYPH_CACHE", str(tmp_path / "cache"))
    run_airglyph("dataset", "import", shapes_file, "--name", "shapes", check=True)
    run_airglyph("dataset", "exclude", "shapes", 1, check=True)
    rows = found(run_airglyph("similar", "shapes", "#4", "-n", 8, "--json"))
    assert sorted(row["number"] for row in rows) == list(range(7, 31, 3))
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("query", "cause"), [(31, "from 1 to 30"), ("missing.png", "no file"), (None, "one drawing")]
)
def test_a_bad_query_is_named(run_airglyph, shapes_file, query, cause):
    result = run_airglyph("similar", shapes_file, query or shapes_file)
    assert result.returncode == 1
    assert cause in result.stderr


def test_evaluate_gives_the_curves_of_both_methods(run_airglyph, shapes_file, tmp_path):
    plot = tmp_path / "curves.svg"
    (report,) = found(run_airglyph("evaluate", shapes_file, "--bulls-eye", "--json", "--plot", plot))
    assert [(row["method"], row["queries"], len(row["curve"])) for row in report["results"]] == [
        ("features", 30, 18),
        ("inner-distance", 30, 18),
    ]
    assert min(row["score"] for row in report["results"]) > 95
    assert "inner-distance" in plot.read_text()
    assert "takes only" in run_airglyph("evaluate", shapes_file, "--bulls-eye", "--paper").stderr
