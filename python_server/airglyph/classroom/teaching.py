"""Teaching from Python, with no server."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from airglyph.classroom.learner import Learner
from airglyph.libraries.library import find_library, library_names, shipped_libraries
from airglyph.loading import load_recognizer
from airglyph.recognizers.methods import Method
from airglyph_capture.boards import open_boards
from airglyph_capture.database import default_data_dir
from airglyph_protocol.errors import InputError


def subject_of(model: Path | None, library: str) -> str:
    """What lessons belong to: a model's or library's name or place, whatever it holds today."""
    if model is not None:
        return model.resolve().as_posix()
    return ",".join(sorted(set(library_places(library))))


def library_places(library: str) -> list[str]:
    """Each part of a library, spelled the same from any folder: a shipped name, or an absolute path."""
    shipped = {find_library(name): name for name in shipped_libraries()}
    return [shipped.get(folder, folder.as_posix()) for folder in map(find_library, library_names(library))]


@contextmanager
def open_learner(
    library: str | None = None,
    *,
    model: str | PathLike[str] | None = None,
    data_dir: str | PathLike[str] | None = None,
) -> Iterator[Learner]:
    """A library or a model file, with the lessons that `airglyph serve` would have for it.

    Raises `InputError` while a server uses the data folder: teach that one through a `Client`.
    """
    if (library is None) == (model is None):
        raise InputError("give either a library or a model")
    with open_boards(Path(data_dir) if data_dir else default_data_dir()) as store:
        path = None if model is None else Path(model)
        yield Learner(store, load_recognizer(path, library, Method()), subject_of(path, library or ""))
