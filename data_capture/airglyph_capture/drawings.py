"""Reading DATA: a drawings file, an image, or a folder of images."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from airglyph_capture import image_folder, jsonl
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

Reader: TypeAlias = Callable[[Path], Iterator[Drawing | InputError]]

READERS: dict[str, Reader] = dict.fromkeys(image_folder.ENDINGS, image_folder.read_image)
"""Readers by a file's ending, in lower case. A file with any other ending is read as JSON Lines."""


def read_each(path: str | Path) -> Iterator[Drawing | InputError]:
    """Stream the drawings at `path`, with the error of each bad one in its place.

    Raises `InputError` only when the whole is unusable: missing, cut short, of another kind, or empty.
    """
    path = Path(path)
    found = False
    try:
        for item in _reader_for(path)(path):
            found = True
            yield item
    except OSError as error:
        raise InputError(error.strerror or str(error)).at(str(error.filename or path)) from None
    if not found:
        raise InputError("there are no drawings in it").at(str(path))


def read_drawings(path: str | Path) -> Iterator[Drawing]:
    """Stream the drawings at `path`. The first bad one raises `InputError` with its file and line."""
    for item in read_each(path):
        if isinstance(item, InputError):
            raise item
        yield item


def _reader_for(path: Path) -> Reader:
    if path.is_dir():
        return image_folder.read_folder
    return READERS.get(path.suffix.lower(), jsonl.read_jsonl)
