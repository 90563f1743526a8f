import json

import numpy as np
import pytest

from airglyph.ink.simulated_board import screenshot
from airglyph_capture.drawings import read_drawings
from airglyph_protocol.client import Client

SMALL = ("--hidden", "20,200")


def test_a_trained_model_answers_each_line_in_order(run_airglyph, shapes_file, shapes, tmp_path):
    model, questions = tmp_path / "new folder" / "model", tmp_path / "questions.jsonl"
    trained = run_airglyph("train", shapes_file, "-o", model, *SMALL, "--members", 3, "--combine", "majority")
    assert "drawings: 30, labels: 3" in trained.stdout
    first, second, *_ = shapes_file.read_text().splitlines()
    questions.write_text("\n".join([first, '{"strokes": []}', "{broken", second]))

    done = run_airglyph("recognize", questions, "--model", model, "--json")
    good, empty, broken, last = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 0
    assert [good["candidates"][0]["label"], last["candidates"][0]["label"]] == [d.label for d in shapes[:2]]
    assert (len(good["candidates"]), good["unknown"]) == (3, False)
    for answer, line in [(empty, 2), (broken, 3)]:
        assert (answer["candidates"], answer["unknown"]) == ([], True)
        assert f"questions.jsonl, line {line}" in answer["error"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("train", "missing.jsonl", "-o", "model"), "missing.jsonl"),
        (("train", "DATA", "-o", "DATA"), "is not a model"),
        (("train", "DATA", "-o", "model", "--hidden", "600;10"), "--hidden"),
        (("train", "DATA", "-o", "model", "--members", "0"), "members"),
        (("recognize", "DATA", "--model", "DATA"), "not an Airglyph model"),
        (("recognize", "DATA", "--model", "m", "--library", "technical"), "not both"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(run_airglyph, shapes_file, tmp_path, arguments, cause):
    done = run_airglyph(*(shapes_file if word == "DATA" else word for word in arguments), cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["kernel-elm", "deep-elm"])
def test_letters_from_a_vr_controller_are_read_over_the_socket(
    real_data, run_airglyph, start_server, tmp_path, method
):
    run_airglyph(
        "train",
        "--method",
        method,
        real_data / "vr_letters/train.jsonl.gz",
        "-o",
        tmp_path / "model",
        check=True,
    )
    test = list(read_drawings(real_data / "vr_letters/test.jsonl.gz"))
    rng = np.random.default_rng(0)
    with Client(start_server("--model", tmp_path / "model").address) as client:
        from_strokes = [client.recognize(d).candidates[0].label != d.label for d in test]
        from_images = [
            client.recognize(image=screenshot(d.strokes, rng)).candidates[0].label != d.label
            for d in test[::4]
        ]
    assert np.mean(from_strokes) < 0.1
    assert np.mean(from_images) < 0.12
