"""Images of drawings: one file, or a folder whose sub-folders are named for their labels."""

import io
import logging
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from airglyph_capture.atomic import draft_folder, move_into_place
from airglyph_capture.background import consume_in_background
from airglyph_capture.csv_table import read_header
from airglyph_capture.folder_index import (
    INDEX_NAME,
    ImageRecord,
    Index,
    folder_names,
    read_index,
    safe_name,
    write_index,
)
from airglyph_capture.formats import CSV, IMAGE_ENDINGS, Format, format_by_ending
from airglyph_capture.names import as_name
from airglyph_capture.text_formats import scalar_extras
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MESSAGE_BYTES

_log = logging.getLogger(__name__)

_SIGNATURES = re.compile(
    rb"(?P<jpg>\xff\xd8)|(?P<bmp>BM)|(?P<gif>GIF8)|(?P<tif>II\*|MM\0)|(?P<webp>RIFF)|(?P<ppm>P[1-6])"
)
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_FILES_A_BATCH = 64


class _Found(NamedTuple):
    path: Path
    label: str | None
    folder_index: Index


def read_image(path: Path) -> Iterator[Drawing | InputError]:
    """One image as a drawing with no label. It is not decoded."""
    yield _drawing(_Found(path, None, Index()))


def read_folder(folder: Path) -> Iterator[Drawing | InputError]:
    """Every image under `folder`, sorted by name at each level, labelled by its topmost sub-folder.

    Images in `folder` itself have no label. A folder that `write_folder` wrote, at any depth, gives the
    labels and writers that were written. Hidden files and folders are passed over.

    Files in other formats give their drawings, with the labels that they hold. Beside images, one that
    holds no drawing is taken to describe the images, and is passed over with a logged warning.
    """
    has_images = any(_is_image(found.path) for found in _files(folder))
    passed: list[Path] = []
    for found in _files(folder):
        path = found.path
        try:
            if _is_image(path):
                yield _drawing(found)
            elif kind := format_by_ending(path):
                if not has_images or path.suffix.lower() == ".inkml" or _holds_drawings(path, kind):
                    yield from kind.read(path)
                else:
                    passed.append(path)
        except InputError as error:
            yield error
        except OSError as error:
            yield InputError(error.strerror or str(error)).at(str(path))
    if passed:
        message = "%s: passing over files beside the images that cannot be read as drawings (%d in all)"
        _log.warning(message, passed[0], len(passed))


def write_folder(drawings: Iterable[Drawing], folder: Path, labels: Iterable[str] = ()) -> None:
    """Write each drawing's image file into a sub-folder for its label, and an index, whole or not at all.

    `folder` must be new or empty. Folders written with the same `labels` name their sub-folders alike.
    """
    index = Index()
    waiting: dict[str, Path] = {}

    def files(draft: Path) -> Iterator[tuple[str, bytes]]:
        for number, drawing in enumerate(drawings, 1):
            if not drawing.image:
                raise InputError("it has no image; `airglyph dataset export` draws one").at(drawing.source)
            if drawing.label and drawing.label not in waiting:
                waiting[drawing.label] = draft / f".{len(waiting)}"
                waiting[drawing.label].mkdir()
            kind = signature.lastgroup if (signature := _SIGNATURES.match(drawing.image)) else "png"
            name = f"{number:06}{f'-{safe_name(drawing.writer)}' if drawing.writer else ''}.{kind}"
            index.images[name] = ImageRecord(drawing.writer, scalar_extras(drawing))
            yield f"{waiting.get(drawing.label or '', draft)}{os.sep}{name}", drawing.image

    with new_folder(folder) as draft:
        each = files(draft)
        consume_in_background(_write_new, iter(lambda: list(islice(each, _FILES_A_BATCH)), []))
        names = folder_names([*labels, *waiting])
        for label in sorted(waiting):
            waiting[label].rename(draft / names[label])
            index.labels[names[label]] = label
        write_index(index, draft)


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `folder` only if the block ends well. It must be new or empty."""
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or set(os.listdir(folder)) - _LITTER):  # noqa: PTH208
        raise InputError("it exists already and is not an empty folder; give a new name").at(str(folder))
    # An existing folder is filled rather than replaced: it may be a mount point or the working directory.
    inside = folder.exists()
    with draft_folder(folder if inside else folder.parent) as draft:
        yield draft
        if inside:
            for path in sorted(draft.iterdir(), key=lambda path: path.name != INDEX_NAME):
                move_into_place(path, folder / path.name)
        else:
            move_into_place(draft, folder)


def _write_new(files: Iterable[tuple[str, bytes]]) -> None:
    """Unbuffered, which halves the system calls that are most of the cost of a small file."""
    for path, content in files:
        with io.FileIO(path, "x") as file:
            rest = memoryview(content)
            while rest:
                rest = rest[file.write(rest) :]


def _files(
    folder: Path, label: str | None = None, index: Index | None = None, above: frozenset[Path] = frozenset()
) -> Iterator[_Found]:
    """Links are followed, except one that leads back to a folder `above`."""
    if (real := folder.resolve()) in above:
        return
    if own_index := read_index(folder):
        label = None
    index = own_index or index or Index()
    with os.scandir(folder) as listing:
        entries = sorted((entry.name, entry.is_dir()) for entry in listing if not entry.name.startswith("."))
    for name, is_folder in entries:
        if is_folder:
            inner = label or index.labels.get(_composed(name), name)
            yield from _files(folder / name, inner, index, above | {real})
        else:
            yield _Found(folder / name, label, index)


def _holds_drawings(path: Path, kind: Format) -> bool:
    """A table of boxes in the images has `x` and `y` too, but no strokes, points or times."""
    try:
        if kind == CSV:
            return not read_header(path).columns.keys().isdisjoint(("stroke", "point", "t"))
        return any(isinstance(item, Drawing) for item in kind.read(path))
    except InputError:
        return False


def _is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_ENDINGS


def _composed(name: str) -> str:
    """HFS+ and some archivers give back a name with its accents apart."""
    return unicodedata.normalize("NFC", name)


def _drawing(found: _Found) -> Drawing | InputError:
    path, label, index = found
    record = index.images.get(_composed(path.name)) or ImageRecord()
    try:
        if path.stat().st_size > MAX_MESSAGE_BYTES:
            raise InputError(f"the image is over the limit of {MAX_MESSAGE_BYTES:,} bytes", "too_large")
        label, writer = as_name(label, "label"), as_name(record.writer, "writer")
    except InputError as error:
        return error.at(str(path))
    return Drawing((), path.read_bytes(), label, writer, record.fields, str(path))
