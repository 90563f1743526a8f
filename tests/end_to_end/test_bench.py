import os
from functools import partial
from itertools import count

import numpy as np
import pytest

from airglyph.evaluation.bench.classroom import lesson
from airglyph.evaluation.bench.classroom_links import dealer, web_socket
from airglyph.evaluation.bench.classroom_members import on_board
from airglyph.evaluation.bench.commands import COMMANDS, run_commands
from airglyph.evaluation.bench.commands_inputs import stocked, varied
from airglyph.evaluation.bench.corpus import Corpus, load_corpus
from airglyph.evaluation.bench.figure import Cost, Figure, by_size, percentiles
from airglyph.evaluation.bench.processes import run_command, serving
from airglyph_capture.datasets import open_dataset
from airglyph_protocol.client import Client
from airglyph_protocol.errors import InputError


def test_without_data_the_corpus_is_simulated_and_says_so(monkeypatch):
    monkeypatch.delenv("AIRGLYPH_DATA", raising=False)
    corpus = load_corpus()
    assert corpus.description.startswith("simulated")
    assert len(corpus.train) == 30 * 84
    assert {d.label for d in corpus.test} == {d.label for d in corpus.train}


def test_real_test_drawings_come_from_unseen_writers(real_data):
    corpus = load_corpus()
    assert len(corpus.train) == 30 * 84
    assert not {d.writer for d in corpus.train} & {d.writer for d in corpus.test}


def test_a_data_folder_with_no_large_set_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(os.environ, "AIRGLYPH_DATA", str(tmp_path))
    with pytest.raises(InputError, match="AIRGLYPH_DATA"):
        load_corpus()


def test_a_figure_knows_when_it_misses_its_target():
    median, slowest = percentiles("ink", [1.0] * 95 + [9.0] * 5, median=2, slowest=5)
    assert (median.value, median.missed, slowest.value, slowest.missed) == (1, False, 9, True)
    assert Figure("speed", 1.9, "x", at_least=2).missed


@pytest.mark.parametrize(("seconds", "missed"), [(10, False), (100, True)])
def test_work_that_outgrows_its_input_is_a_miss(seconds, missed):
    *_, growth = by_size("sort", "rows", {1: Cost(0.5, 1), 10: Cost(1, 1), 100: Cost(seconds, 1)})
    assert (growth.value, growth.missed) == (seconds, missed)


def test_varied_drawings_never_repeat_and_share_the_labels_evenly(shapes):
    drawings = varied(Corpus("shapes", [], shapes), 90)
    assert len({drawing.strokes[0][:, :2].tobytes() for drawing in drawings}) == 90
    assert np.unique([drawing.label for drawing in drawings], return_counts=True)[1].tolist() == [30] * 3


def test_a_row_of_the_table_runs_its_command_on_inputs_of_its_size(shapes):
    rows = [row._replace(sizes=(5,)) for row in COMMANDS if row.name == "dataset exclude"]
    with stocked(Corpus("shapes", [], shapes)) as stock:
        time, memory = run_commands(rows, stock)
        with open_dataset("bench", next(stock.of([5])).store) as dataset:
            assert [entry.in_use for entry in dataset.entries()] == [False] + [True] * 4
    assert (time.name, memory.value > 10) == ("dataset exclude, 5 drawings", True)


def test_benchmarks_drive_real_processes(shapes_model, shapes):
    with serving("--model", shapes_model) as server, Client(server.address) as client:
        assert client.recognize(shapes[0]).candidates[0].label == shapes[0].label
    with pytest.raises(ChildProcessError):
        run_command("bench", "no-such-benchmark")


@pytest.mark.parametrize(("over", "dropping"), [("ZeroMQ", True), ("WebSocket", False)])
def test_the_classroom_benchmark_counts_a_loss_only_if_there_is_one(over, dropping, shapes_model, shapes):
    symbols = [on_board(drawing, np.random.default_rng(0)) for drawing in shapes]
    with serving("--model", shapes_model) as server:
        connect = partial(dealer, server.address) if over == "ZeroMQ" else partial(web_socket, server.page)
        batches = count()

        def lossy(receive):
            return connect(lambda frame: (b"live" in frame and next(batches) == 20) or receive(frame))

        used = lossy if dropping else connect
        figures = {f.name: f.value for f in lesson(over, server, used, symbols, seconds=2, members=2)}
    assert figures[f"{over}: symbols chosen"] == 2
    assert (figures[f"{over}: points lost or doubled"] > 0) == dropping
    assert (f"{over}: a gap in the events" in figures) == dropping
