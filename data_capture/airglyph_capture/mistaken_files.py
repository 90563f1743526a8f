"""Files that are easily given in the place of drawings, and what to do with each."""

from pathlib import Path

from airglyph_capture.datasets import has_dataset
from airglyph_capture.recording import is_recording
from airglyph_capture.study_file import read_study
from airglyph_capture.study_text import StudyText
from airglyph_protocol.errors import InputError

_BY_START = {
    b"SQLite format 3\0": "a store. Give a dataset by its name, as `airglyph dataset list` shows it",
    b"PK\3\4": "a model or another ZIP archive. Give a model with --model, and unpack an archive of drawings",
}


def refuse_mistaken_file(path: Path, data_dir: str | Path | None) -> None:
    """Raise `InputError` if a file whose ending names no format is of a kind that holds no drawings."""
    if kind := _kind(path, data_dir):
        raise InputError(f"this is {kind}").at(str(path))


def _kind(path: Path, data_dir: str | Path | None) -> str | None:
    if path.name.lower() == "library.toml":
        return "a library's manifest, which holds no drawings. Commands that take --library take its folder"
    if path.suffix.lower() == ".svg":
        return "an SVG file, which `airglyph library add` takes. To use it as a drawing, save it as a PNG"
    if path.suffix.lower() == ".toml":
        return _study(path, data_dir)
    if is_recording(path):
        return "a recording of a server, which `airglyph replay` takes"
    with path.open("rb") as file:
        start = file.read(max(map(len, _BY_START)))
    return next((kind for magic, kind in _BY_START.items() if start.startswith(magic)), None)


def _study(path: Path, data_dir: str | Path | None) -> str:
    try:
        name = read_study(StudyText.read(path)).name
    except InputError:
        return f"a TOML file, which holds no drawings. If it is a study, run `airglyph study check {path}`"
    advice = f"give its dataset's name, `{name}`, in the place of the file"
    if not has_dataset(name, data_dir):
        advice = f"collect them with `airglyph study run {path}`, then {advice}"
    return f"a study file, which holds no drawings; {advice}"
