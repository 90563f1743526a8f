"""Files that would take gigabytes or minutes are refused, with the cause, by a process with a memory cap."""

import io
import re

import numpy as np
import pytest
from tests.faults.parsers import PARSERS

from airglyph.evaluation.bench.bombs import capped_process, file_refusal
from airglyph.evaluation.bench.bombs_inputs import DEEP, FILES, POINTS, read_file
from airglyph.libraries.manifest import read_manifest
from airglyph_capture.drawings import write_drawings
from airglyph_capture.toml_text import decode_toml
from airglyph_protocol.drawing import Drawing


@pytest.fixture(scope="module")
def pool():
    with capped_process() as pool:
        yield pool


@pytest.mark.parametrize("name", FILES)
def test_a_bomb_is_refused_with_its_name_and_the_cause(name, pool, tmp_path):
    (path := tmp_path / name).write_bytes(FILES[name].build())
    refusal = file_refusal(pool, read_file, path)
    path.unlink()
    assert re.search(FILES[name].cause, refusal)
    assert refusal.startswith("FILE") or path.suffix == ".png"  # which is decoded from its bytes


@pytest.mark.parametrize("read", [PARSERS["studies"].read, read_manifest], ids=["study", "library"])
@pytest.mark.parametrize(
    "text", [b"a = " + b"[" * DEEP + b"]" * DEEP, b"a." * DEEP + b"a = 1"], ids=["arrays", "dotted keys"]
)
def test_deeply_nested_settings_are_refused(read, text, pool, tmp_path):
    (path := tmp_path / "deep.toml").write_bytes(text)
    assert re.match("FILE.*nest", file_refusal(pool, read, path))


def test_a_stroke_of_ten_million_points_in_an_archive_is_refused(pool, tmp_path):
    path = tmp_path / "long.npz"
    write_drawings([Drawing((np.zeros((2, 2)),))], path)
    arrays = dict(np.load(io.BytesIO(path.read_bytes())))
    np.savez(path, **arrays | {"points": np.zeros((POINTS, 3), np.float16), "stroke_offsets": [0, POINTS]})
    assert "over the limit" in file_refusal(pool, read_file, path)
    path.unlink()


def test_dots_in_strings_comments_and_numbers_are_no_nesting():
    dots = "a." * 99 + "a"
    table = decode_toml(f'# {dots}\n"{dots}" = """\n{dots}"""\nb = [{"0.5, " * 99}]\n{"c." * 31}c = 1')
    assert (table[dots], table["b"]) == (dots, [0.5] * 99)
