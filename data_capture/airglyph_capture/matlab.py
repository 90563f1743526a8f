"""The `.mat` layout of the deep ELM paper's data set, with names added so that labels and writers survive.

img_data         64 x 64 x N, from 0 (black) to 1 (white)
gt_data          1 x N, each drawing's label as an index into `label_names`, from 1, or 0 for none
label_names      a cell array of text. Without it, the numbers in `gt_data` are the labels
writer_data, writer_names    the same for writers
airglyph_format  the version of this layout
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from airglyph_capture.atomic import write_atomically
from airglyph_capture.mat5 import MAX_VARIABLE_BYTES, Variable, append_singles, read_variables
from airglyph_capture.names import as_name
from airglyph_capture.pixel_arrays import (
    SIDE,
    Rasteriser,
    check_count,
    check_image_size,
    stored_pixels,
    to_png,
)
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

FORMAT_VERSION = 1

MAX_IMAGES = MAX_VARIABLE_BYTES // (4 * SIDE * SIDE)
"""As many as one variable can hold."""

_PAGES_A_RUN = 64


def write_mat(drawings: Iterable[Drawing], path: Path, rasterise: Rasteriser = stored_pixels) -> None:
    """Write the layout above, whole or not at all. Strokes and `extra` are not kept."""
    from scipy.io import savemat

    labels: list[str | None] = []
    writers: list[str | None] = []

    def pages() -> Iterator[bytes]:
        for drawing in drawings:
            if len(labels) == MAX_IMAGES:
                raise InputError(f"a .mat file holds {MAX_IMAGES:,} images at most; use .npz", "too_large")
            labels.append(drawing.label)
            writers.append(drawing.writer)
            yield rasterise(drawing).tobytes("F")

    with write_atomically(path) as file:
        savemat(file, {"airglyph_format": float(FORMAT_VERSION)}, do_compression=True)
        each = pages()
        runs = iter(lambda: b"".join(islice(each, _PAGES_A_RUN)), b"")
        levels = (np.frombuffer(run, np.uint8) / np.float32(255) for run in runs)
        append_singles(file, "img_data", (SIDE, SIDE), levels)
        names: dict[str, Any] = {}
        names["gt_data"], names["label_names"] = _numbered(labels)
        names["writer_data"], names["writer_names"] = _numbered(writers)
        savemat(file, names, do_compression=True)  # past the start of a file, it writes no header


def read_mat(path: Path) -> Iterator[Drawing | InputError]:
    """Stream the images of `img_data`, of any size, with dark or light ink. Nothing else need be there."""
    try:
        with path.open("rb") as file:
            yield from _drawings(read_variables(file), path)
    except InputError as error:
        raise error.at(str(path)) from None


def _numbered(names: Sequence[str | None]) -> tuple[Any, Any]:
    numbers = {name: number for number, name in enumerate(sorted(set(filter(None, names))), 1)}
    return np.array([[numbers.get(name or "", 0) for name in names]], float), np.array([[*numbers]], object)


def _drawings(variables: Mapping[str, Variable], path: Path) -> Iterator[Drawing | InputError]:
    if "airglyph_format" in variables and variables["airglyph_format"].values() != [FORMAT_VERSION]:
        raise InputError("its airglyph_format needs a newer Airglyph; upgrade it")
    if "img_data" not in variables:
        held = ", ".join(repr(name[:63]) for name in list(variables)[:12]) or "nothing"
        raise InputError(f"it has no variable img_data (height x width x drawings). It holds {held}")
    images = variables["img_data"]
    if len(images.shape) < 2 or math.prod(images.shape[2:-1]) != 1:
        raise InputError(f"img_data is {_size(images)}, not height x width x drawings")
    height, width, count = *images.shape[:2], math.prod(images.shape[2:])
    check_count(count)
    labels = _names(variables, "gt_data", "label_names", count)
    writers = _names(variables, "writer_data", "writer_names", count)
    check_image_size(height, width)
    for index, values in enumerate(images.runs(height * width)):
        source = f"{path}, image {index + 1}"
        try:
            label, writer = as_name(labels[index], "label"), as_name(writers[index], "writer")
            yield Drawing((), to_png(values.reshape(width, height).T), label, writer, source=source)
        except InputError as error:
            yield error.at(source)


def _names(variables: Mapping[str, Variable], column: str, table: str, count: int) -> list[Any]:
    if column not in variables:
        return [None] * count
    values = variables[column].values()
    if len(values) != count:
        sizes = f"{column} is {_size(variables[column])} and img_data is {_size(variables['img_data'])}"
        raise InputError(f"{sizes}; they must be 1 x drawings and height x width x drawings")
    if table not in variables or not variables[column].is_numbers:
        return values
    names = dict(enumerate([None, *variables[table].values()]))
    if 0 in values and "airglyph_format" not in variables:
        raise InputError(f"{column} holds 0, but an index into {table} counts from 1")
    if strays := set(values) - set(names):
        raise InputError(f"{column} holds {min(strays):g}, which is no index into {len(names) - 1:,} {table}")
    return [names[value] for value in values]


def _size(variable: Variable) -> str:
    return " x ".join(map(str, variable.shape[:8])) or "an object"
