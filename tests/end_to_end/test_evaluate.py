import json
import subprocess
import sys

import numpy as np
import pytest
import typer

from airglyph.cli import evaluate as command
from airglyph_capture.jsonl import write_jsonl
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

SHAPES = {"vee": [[0, 0], [1, 2], [2, 0]], "zed": [[0, 0], [2, 0], [0, 2], [2, 2]], "dash": [[0, 0], [2, 0]]}


@pytest.fixture
def data(tmp_path):
    rng = np.random.default_rng(0)
    drawings = [
        Drawing((rng.normal(points, 0.02),), label=label, writer=writer)
        for label, points in SHAPES.items()
        for writer in "pqr" * 3
    ]
    write_jsonl(drawings, tmp_path / "shapes.jsonl")
    return tmp_path / "shapes.jsonl"


def evaluate(*arguments):
    command = [sys.executable, "-m", "airglyph", "evaluate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_json_compares_sizes_without_and_with_rotations(data):
    found = json.loads(evaluate(data, "--by-writer", "--hidden", "80", "--hidden", "9,80", "--json").stdout)
    assert (found["drawings"], found["labels"], found["folds"]) == (27, 3, 3)
    rows = [(row["hidden"], row["rotations"]) for row in found["results"]]
    assert rows == [([80], False), ([80], True), ([9, 80], False), ([9, 80], True)]
    assert min(row["top1"] for row in found["results"]) > 90


def test_tables_and_a_report_show_each_rule(data):
    report = data.with_name("report.html")
    done = evaluate(data, "--hidden=80", "--members=3", "--per-label=4", "--no-rotations", "--report", report)
    for text in (done.stdout, report.read_text(encoding="utf-8")):
        assert "12 drawings, 3 labels, 8 stratified folds" in text
        assert "Majority" in text


def test_a_report_cannot_overwrite_the_data(data):
    before = data.read_bytes()
    done = evaluate(data, "--report", data)
    assert (done.returncode, data.read_bytes()) == (1, before)
    assert "must end in .html" in done.stderr


def test_a_drawing_without_a_label_is_named(data):
    data.write_bytes(data.read_bytes() + b'{"strokes": [[[0, 0]]]}\n')
    done = evaluate(data)
    assert (done.returncode, done.stderr) == (1, f"airglyph: {data}, line 28: the drawing has no label\n")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--early --runs", "--early takes only --folds, --by-writer, --plot, "),
        ("--bulls-eye --folds 8", "--folds goes with --early or --runs or cross-validation"),
        ("--runs --no-rotations", "--rotations goes with cross-validation"),
        ("--runs --hidden 5 --hidden 6", "at one size"),
        ("--runs --method signature", "one method for symbols"),
        ("--method signature --by-writer", "--method signature takes only --plot, "),
        ("--plot a.png", "--plot goes with --early or --runs or --bulls-eye or --method signature"),
    ],
)
def test_an_option_of_another_experiment_is_refused(options, cause):
    app = typer.Typer()
    app.command()(command.evaluate)
    with pytest.raises(InputError, match=cause):
        app(["absent.jsonl", *options.split()])
