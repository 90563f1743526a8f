"""Reading and writing DATA: a file in any format, a folder, or a stored dataset."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from airglyph_capture.datasets import has_dataset, open_dataset
from airglyph_capture.formats import format_by_ending, format_to_read, format_to_write
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError


def read_each(data: str | Path, data_dir: str | Path | None = None) -> Iterator[Drawing | InputError]:
    """Stream the drawings at a path or else of a stored dataset, with each bad one's error in its place.

    Raises `InputError` only when the whole is unusable: missing, cut short, of another kind, or empty.
    """
    path = Path(data)
    found = False
    try:
        for item in _items(path, data_dir):
            found = True
            yield item
    except OSError as error:
        raise InputError(error.strerror or str(error)).at(str(error.filename or path)) from None
    if not found:
        raise InputError("there are no drawings in it").at(str(path))


def read_drawings(data: str | Path, data_dir: str | Path | None = None) -> Iterator[Drawing]:
    """As `read_each`, but the first bad drawing raises `InputError` with its file and line."""
    for item in read_each(data, data_dir):
        if isinstance(item, InputError):
            raise item
        yield item


def write_drawings(drawings: Iterable[Drawing], path: str | Path) -> None:
    """Write the format that `path` ends in, whole or not at all."""
    format_to_write(Path(path)).write(drawings, Path(path))


def _items(path: Path, data_dir: str | Path | None) -> Iterator[Drawing | InputError]:
    if not path.exists() and has_dataset(str(path), data_dir):
        with open_dataset(str(path), data_dir) as dataset:
            yield from dataset.drawings()
    elif not path.exists() and path.name == str(path):
        raise InputError("No such file or directory, and no dataset has this name").at(str(path))
    else:
        if path.is_file() and not format_by_ending(path):  # a pipe can be read only once
            from airglyph_capture.mistaken_files import refuse_mistaken_file  # seldom needed

            refuse_mistaken_file(path, data_dir)
        yield from format_to_read(path).read(path)
