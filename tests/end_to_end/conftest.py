import json
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from airglyph.recognizers.methods import Method
from airglyph.recognizers.model_file import save_model
from airglyph_capture.drawings import read_drawings

COMMAND = [sys.executable, "-m", "airglyph"]
SHAPES = {
    "cross": [[[0, 0], [1, 1]], [[1, 0], [0, 1]]],
    "square": [[[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]],
    "tee": [[[0, 0], [1, 0]], [[0.5, 0], [0.5, 1]]],
}


@dataclass
class Served:
    process: subprocess.Popen
    address: str
    page: str
    printed: str


@pytest.fixture(scope="session")
def run_airglyph():
    """Run the command to its end, in a process of its own."""

    def run(*arguments, **settings):
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **settings)

    return run


@pytest.fixture
def start_server():
    """Start `airglyph serve`, or `command`, on a free port and wait for it. It is killed after the test."""
    processes = []

    def start(*arguments, command=("serve",), **settings):
        process = subprocess.Popen(
            [*COMMAND, *command, "--port", "0", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **settings,
        )
        processes.append(process)
        lines = []
        while not lines or not lines[-1].startswith("Ready"):
            lines.append(process.stdout.readline())
            assert lines[-1], process.stderr.read()
        return Served(process, lines[-1].split()[-1], lines[0].split()[-1], "".join(lines))

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def shapes_file(tmp_path_factory):
    """Thirty simulated drawings: a cross, a square and a tee in turn, with their corners moved at random."""
    random = np.random.default_rng(0)
    path = tmp_path_factory.mktemp("shapes") / "shapes.jsonl"
    with path.open("w") as file:
        for label, strokes in [*SHAPES.items()] * 10:
            moved = [random.normal(stroke, 0.02).tolist() for stroke in strokes]
            print(json.dumps({"label": label, "strokes": moved}), file=file)
    return path


@pytest.fixture(scope="session")
def shapes(shapes_file):
    return list(read_drawings(shapes_file))


@pytest.fixture(scope="session")
def shapes_model(shapes_file, shapes):
    path = shapes_file.with_name("shapes.model")
    save_model(Method("deep-elm", hidden=(20, 200)).build().fit(shapes), path)
    return path
