from zipfile import ZipFile

import pytest

from airglyph_capture.datasets import open_dataset
from airglyph_capture.drawings import read_drawings
from airglyph_capture.recording import Recorder, ServedBy
from airglyph_capture.study_file import templates
from airglyph_protocol.errors import InputError


def refusal(path):
    with pytest.raises(InputError) as error:
        list(read_drawings(path, path.parent))
    assert str(error.value).startswith(f"{path}: this is ")
    return str(error.value)


def test_a_study_file_is_answered_with_what_to_run_and_its_datasets_name(tmp_path):
    (path := tmp_path / "Pilot.TOML").write_text(f'name = "first"\n{templates()["symbols"]}', "utf-8-sig")
    assert f"`airglyph study run {path}`, then give its dataset's name, `first`" in refusal(path)
    with open_dataset("first", tmp_path, create=True):
        assert "no drawings; give its dataset's name, `first`" in refusal(path)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("library.toml", "--library"),
        ("broken.toml", "airglyph study check"),
        ("a.svg", "airglyph library add"),
    ],
)
def test_a_file_is_known_by_its_name(tmp_path, name, advice):
    (tmp_path / name).write_text("[")
    assert advice in refusal(tmp_path / name)


def test_a_file_is_known_by_its_start(tmp_path):
    with Recorder(tmp_path / "lesson", ServedBy()), ZipFile(tmp_path / "model", "w") as archive:
        archive.writestr("model.json", "{}")
    with open_dataset("first", tmp_path, create=True) as dataset:
        store = dataset.path
    assert "airglyph replay" in refusal(tmp_path / "lesson")
    assert "--model" in refusal(tmp_path / "model")
    assert "airglyph dataset list" in refusal(store)
