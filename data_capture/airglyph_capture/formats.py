"""The file formats, by ending. Quick to import: a format's module is loaded only when a file needs it."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph_protocol.drawing import Drawing

Reader: TypeAlias = Callable[[Path], Iterator["Drawing | InputError"]]
Writer: TypeAlias = Callable[[Iterable["Drawing"], Path], None]


class Format(NamedTuple):
    """`reader` and `writer` name functions of `module`. Endings are in lower case."""

    name: str
    endings: tuple[str, ...]
    module: str
    reader: str
    writer: str | None

    def read(self, path: Path) -> Iterator["Drawing | InputError"]:
        return cast(Reader, self._function(self.reader))(path)

    def write(self, drawings: Iterable["Drawing"], path: Path) -> None:
        if self.writer is None:
            raise _unwritable(path)
        cast(Writer, self._function(self.writer))(drawings, path)

    def _function(self, name: str) -> object:
        return getattr(import_module(f"airglyph_capture.{self.module}"), name)


IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm")

JSON_LINES = Format("JSON Lines", (".jsonl", ".jsonl.gz", ".ndjson"), "jsonl", "read_jsonl", "write_jsonl")
INKML = Format("InkML", (".inkml", ".xml"), "inkml", "read_inkml", "write_inkml")
CSV = Format("CSV", (".csv", ".tsv"), "points_csv", "read_csv", "write_csv")
NPZ = Format("NPZ", (".npz",), "npz", "read_npz", "write_npz")
MATLAB = Format("MATLAB", (".mat",), "matlab", "read_mat", "write_mat")
IMAGE = Format("image", IMAGE_ENDINGS, "image_folder", "read_image", None)
FOLDER = Format("folder", (), "image_folder", "read_folder", "write_folder")

FORMATS = (JSON_LINES, INKML, CSV, NPZ, MATLAB, IMAGE, FOLDER)

READ_ENDINGS = ", ".join(ending for each in FORMATS if each != IMAGE for ending in each.endings)
WRITTEN_ENDINGS = ", ".join(ending for each in FORMATS if each.writer for ending in each.endings)


def format_by_ending(path: Path) -> Format | None:
    name = path.name.lower()
    return next((each for each in FORMATS if name.endswith(each.endings)), None)


def format_to_read(path: Path) -> Format:
    """A file with an unknown ending is read as JSON Lines."""
    return FOLDER if path.is_dir() else format_by_ending(path) or JSON_LINES


def format_to_write(path: Path) -> Format:
    """A name with no ending is a folder. Raises `InputError` for an ending that cannot be written."""
    found = format_by_ending(path) or (FOLDER if not path.suffix or path.is_dir() else None)
    if found is None or found.writer is None:
        raise _unwritable(path)
    return found


def _unwritable(path: Path) -> InputError:
    message = f"its ending must be one of {WRITTEN_ENDINGS}, or none for a folder of images"
    return InputError(message).at(str(path))
