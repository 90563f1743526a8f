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
    """`reader` and `writer` name functions of `module`. Endings are in lower case.

    `layout` is Markdown for a dataset's card: what someone without Airglyph needs in order to read it.
    """

    name: str
    endings: tuple[str, ...]
    module: str
    reader: str
    writer: str | None = None
    layout: str = ""

    def read(self, path: Path) -> Iterator["Drawing | InputError"]:
        return cast(Reader, self._function(self.reader))(path)

    def write(self, drawings: Iterable["Drawing"], path: Path) -> None:
        if self.writer is None:
            raise _unwritable(path)
        cast(Writer, self._function(self.writer))(drawings, path)

    def _function(self, name: str) -> object:
        return getattr(import_module(f"airglyph_capture.{self.module}"), name)


IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm")

JSON_LINES = Format(
    "JSON Lines",
    (".jsonl", ".jsonl.gz", ".ndjson"),
    "jsonl",
    "read_jsonl",
    "write_jsonl",
    """\
Each line is a JSON object with `label`, `writer` and `strokes`: a list of strokes, each a list of `[x, y]` or
`[x, y, t_ms]`, with y growing downward. Any image is a file in Base64 under the key `image_base64`.""",
)
INKML = Format(
    "InkML",
    (".inkml", ".xml"),
    "inkml",
    "read_inkml",
    "write_inkml",
    """\
The ink is W3C InkML. Each drawing is a trace group, annotated with its label and writer, with y growing
downward.""",
)
CSV = Format(
    "CSV",
    (".csv", ".tsv"),
    "points_csv",
    "read_csv",
    "write_csv",
    "Each row is one point of one stroke of one drawing, with y growing downward.",
)
NPZ = Format(
    "NPZ",
    (".npz",),
    "npz",
    "read_npz",
    "write_npz",
    """\
`numpy.load` opens the arrays without pickle. `labels` and `writers` have one text a drawing. `points` has
rows of `x, y, t_ms`, with y growing downward and NaN for no time.

```python
data = dict(numpy.load(path))
first, end = data["drawing_offsets"][n : n + 2]  # drawing n
edges = data["stroke_offsets"][first : end + 1]
strokes = [data["points"][a:b] for a, b in zip(edges, edges[1:])]
fields = json.loads(data["fields"].tobytes())[n]
image = data["images"][n] if "images" in data else None  # 64x64, from 0 (black) to 255 (white)
```""",
)
MATLAB = Format(
    "MATLAB",
    (".mat",),
    "matlab",
    "read_mat",
    "write_mat",
    """\
`img_data` is 64 x 64 x N, from 0 (black) to 1 (white). `gt_data` is 1 x N, and `label_names(gt_data)` gives
the labels. `writer_names(writer_data)` gives the writers. An index of 0 means none.""",
)
IMAGE = Format("image", IMAGE_ENDINGS, "image_folder", "read_image")
FOLDER = Format(
    "folder",
    (),
    "image_folder",
    "read_folder",
    "write_folder",
    """\
Each sub-folder holds the images of one label. `airglyph-index.json` gives each sub-folder's exact label, and
each image's writer and fields.""",
)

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
