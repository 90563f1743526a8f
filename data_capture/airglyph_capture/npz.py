"""NumPy's NPZ: plain arrays that `numpy.load` opens without pickle.

With N drawings, S strokes and P points, a file that Airglyph writes holds:

    airglyph_format  ()           the version of this layout
    labels, writers  (N,) text    "" for none
    points           (P, 3)       x, y, t_ms, with NaN for no time
    stroke_offsets   (S + 1,)     stroke s is points[stroke_offsets[s]:stroke_offsets[s + 1]]
    drawing_offsets  (N + 1,)     drawing n has strokes drawing_offsets[n] up to drawing_offsets[n + 1]
    timed            (S,) bool    whether a stroke came with times
    fields           bytes        a JSON list of each drawing's `scalar_extras`
    images           (N, 64, 64)  uint8, if asked for
    image_files, image_offsets    otherwise: the image files, end to end, of drawings that have no points
"""

import math
from array import array
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airglyph_capture.atomic import write_atomically
from airglyph_capture.format_version import newer_format
from airglyph_capture.json_text import decode_json, encode_json
from airglyph_capture.names import as_name
from airglyph_capture.npz_archive import Archive, GrowingArray, open_archive, write_archive
from airglyph_capture.pixel_arrays import SIDE, Rasteriser, check_count, check_image_size, to_png
from airglyph_capture.text_formats import scalar_extras
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_POINTS, MAX_STROKES

FORMAT_VERSION = 1

_IMAGES = ("images", "image", "imgs", "x", "data", "arr_0")
_LABELS = ("labels", "label", "y", "targets", "target", "arr_1")
_LABEL_NAMES = ("label_names", "class_names", "classes", "target_names")
_WRITERS = ("writers", "writer", "groups")
_CHANNELS = (1, 3, 4)


def write_npz(drawings: Iterable[Drawing], path: Path, rasterise: Rasteriser | None = None) -> None:
    """Write the layout above, whole or not at all. `rasterise` fills `images`."""
    labels, writers, fields, timed = [], [], [], []
    stroke_offsets, drawing_offsets, image_offsets = array("q", [0]), array("q", [0]), array("q", [0])
    with write_atomically(path) as file, ExitStack() as stack:
        points = stack.enter_context(GrowingArray("<f8", (3,), path.parent))
        images = stack.enter_context(GrowingArray("u1", (SIDE, SIDE) if rasterise else (), path.parent))
        for drawing in drawings:
            labels.append(drawing.label or "")
            writers.append(drawing.writer or "")
            fields.append(encode_json(scalar_extras(drawing)))
            for stroke in drawing.strokes:
                rows = np.full((len(stroke), 3), np.nan)
                rows[:, : stroke.shape[1]] = stroke
                points.extend(rows)
                timed.append(stroke.shape[1] == 3)
                stroke_offsets.append(len(points))
            drawing_offsets.append(len(timed))
            if rasterise:
                images.extend(rasterise(drawing)[np.newaxis])
            elif drawing.image and not any(np.isfinite(s[:, :2]).all(axis=1).any() for s in drawing.strokes):
                images.extend(np.frombuffer(drawing.image, np.uint8))
            image_offsets.append(len(images))
        arrays: dict[str, NDArray[Any] | GrowingArray] = {
            "airglyph_format": np.array(FORMAT_VERSION),
            "labels": np.array(labels, np.str_),
            "writers": np.array(writers, np.str_),
            "points": points,
            "stroke_offsets": np.array(stroke_offsets),
            "drawing_offsets": np.array(drawing_offsets),
            "timed": np.array(timed, np.bool_),
            "fields": np.frombuffer(b"[%b]" % b",".join(fields), np.uint8),
        }
        if rasterise:
            arrays["images"] = images
        elif len(images):
            arrays |= {"image_files": images, "image_offsets": np.array(image_offsets)}
        write_archive(file, arrays)


def read_npz(path: Path) -> Iterator[Drawing | InputError]:
    """Stream the layout above, or an array of images with an array of labels, by their usual names."""
    try:
        with open_archive(path) as archive:
            yield from _read(archive, path)
    except InputError as error:
        raise error.at(str(path)) from None


def _read(archive: Archive, path: Path) -> Iterator[Drawing | InputError]:
    images = archive.find(_IMAGES)
    if "airglyph_format" in archive:
        version = archive.read("airglyph_format", "iu", 0)
        if version > FORMAT_VERSION:
            raise InputError(newer_format(int(version), FORMAT_VERSION))
        count = _count(archive, "drawing_offsets") - 1
        inks = _inks(archive, count)
    elif images:
        count = _count(archive, images)
        inks = (Drawing() for _ in range(count))
    else:
        held = ", ".join(name[:40] for name in archive.names[:12]) or "nothing"
        raise InputError(f"it has no array named {', '.join(_IMAGES)}. It holds {held}")
    labels, writers = _labels(archive, count), _column(archive, archive.find(_WRITERS), count)
    pictures = _pictures(archive, images, count) if images else iter(())
    for number, (ink, label, writer) in enumerate(zip(inks, labels, writers, strict=True), 1):
        source, picture = f"{path}, drawing {number}", next(pictures, None)
        try:
            yield replace(
                ink,
                image=ink.image if picture is None else to_png(picture),
                label=as_name(label, "label"),
                writer=as_name(writer, "writer"),
                source=source,
            )
        except InputError as error:
            yield error.at(source)


def _count(archive: Archive, name: str) -> int:
    count = (*archive.shape(name), 0)[0]
    check_count(count)
    return count


def _inks(archive: Archive, count: int) -> Iterator[Drawing]:
    if archive.shape("points")[1:] != (3,):
        raise InputError("points must have three columns")
    timed = archive.read("timed", "b", 1)
    stroke_offsets = _offsets(archive, "stroke_offsets", len(timed), archive.shape("points")[0])
    drawing_offsets = _offsets(archive, "drawing_offsets", count, len(timed))
    lengths = np.diff(stroke_offsets[drawing_offsets])
    if (over := (np.diff(drawing_offsets) > MAX_STROKES) | (lengths > MAX_POINTS)).any():
        limit = f"{MAX_STROKES:,} strokes or {MAX_POINTS:,} points"
        raise InputError(f"drawing {over.argmax() + 1} is over the limit of {limit}", "too_large")
    points = archive.runs("points", lengths.tolist())
    files: Iterator[NDArray[Any]] = iter(())
    if "image_files" in archive:
        offsets = _offsets(archive, "image_offsets", count, (*archive.shape("image_files"), 0)[0])
        files = archive.runs("image_files", np.diff(offsets).tolist())
    spans = pairwise(drawing_offsets.tolist())
    for (first, end), rows, extra in zip(spans, points, _fields(archive, count), strict=True):
        edges = pairwise((stroke_offsets[first : end + 1] - stroke_offsets[first]).tolist())
        strokes = (
            rows[a:b, : 2 + t].astype(np.float64)
            for (a, b), t in zip(edges, timed[first:end].tolist(), strict=True)
        )
        yield Drawing(tuple(strokes), bytes(next(files, b"")) or None, extra=extra)


def _offsets(archive: Archive, name: str, count: int, total: int) -> NDArray[np.int64]:
    offsets = archive.read(name, "iu", 1).astype(np.int64)
    if count < 0 or len(offsets) != count + 1 or offsets[0] or offsets[-1] != total:
        raise InputError(f"{name} must have {count + 1:,} entries, from 0 to {total:,}")
    if (offsets[1:] < offsets[:-1]).any():
        raise InputError(f"{name} must never fall")
    return offsets


def _fields(archive: Archive, count: int) -> list[dict[str, Any]]:
    text = archive.read("fields", "u", 1).tobytes()
    try:
        fields = decode_json(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, list) or len(fields) != count or not all(isinstance(f, dict) for f in fields):
        raise InputError(f"fields must be a JSON list of {count:,} objects")
    return fields


def _labels(archive: Archive, count: int) -> list[Any]:
    labels = _column(archive, archive.find(_LABELS), count)
    if (table := archive.find(_LABEL_NAMES)) is None or not all(isinstance(n, int | float) for n in labels):
        return labels
    names = dict(enumerate(_column(archive, table, _count(archive, table))))
    if strays := set(labels) - set(names):
        raise InputError(f"the label {min(strays)} is no index into the {len(names):,} {table}")
    return [names[number] for number in labels]


def _column(archive: Archive, name: str | None, count: int) -> list[Any]:
    """One value a drawing. A one-hot row gives the index of its 1."""
    if name is None:
        return [None] * count
    values = archive.read(name, "biufSU")
    if values.shape in ((count, 1), (1, count)):
        values = values.ravel()
    elif _is_one_hot(values):
        values = values.argmax(axis=1)
    if values.shape != (count,):
        raise InputError(f"{name} has the shape {values.shape}, and there are {count:,} drawings")
    if values.dtype.kind == "S":
        return [value.decode(errors="surrogateescape") for value in values.tolist()]
    return list((values.astype(np.uint8) if values.dtype.kind == "b" else values).tolist())


def _is_one_hot(values: NDArray[Any]) -> bool:
    if values.ndim != 2 or not values.size or values.dtype.kind in "SU":
        return False
    return bool(np.count_nonzero(values) == len(values) and (values == 1).any(axis=1).all())


def _pictures(archive: Archive, name: str, count: int) -> Iterator[NDArray[Any]]:
    """Each image, with its channels last. It may be stored flat if it is square, or with channels first."""
    rows, *shape = (*archive.shape(name),) or (0,)
    if len(shape) == 1 and math.isqrt(shape[0]) ** 2 == shape[0]:
        shape = [math.isqrt(shape[0])] * 2
    if len(shape) == 2:
        shape.append(1)
    axes = (0, 1, 2) if shape[2:] and shape[2] in _CHANNELS else (1, 2, 0)
    if rows != count or len(shape) != 3 or shape[axes[2]] not in _CHANNELS:
        raise InputError(f"{name} has the shape {archive.shape(name)}, not drawings x height x width")
    check_image_size(shape[axes[0]], shape[axes[1]])
    for values in archive.runs(name, [1] * count):
        picture = values.reshape(shape).transpose(axes)
        yield picture[:, :, 0] if picture.shape[2] == 1 else picture
