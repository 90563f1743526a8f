"""The strokes that an SVG file draws."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, tostring

import numpy as np
import svgelements
from defusedxml import DefusedXmlException, ElementTree

from airglyph.libraries.files import read_limited
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_POINTS, MAX_STROKES

MAX_ELEMENTS = 10_000
"""Elements in one SVG, counting each copy that `use` makes."""

MAX_DEPTH = 100
"""Levels of nesting, through groups and `use`."""

MAX_ATTRIBUTE_CHARACTERS = 1_000_000
"""Path data and all other attributes but embedded bitmaps, counting each copy."""

_ALONG_CURVE = np.linspace(0, 1, 17)[1:]
_NOT_DRAWN_IN_PLACE = {"symbol", "marker", "mask", "clipPath", "pattern"}


def read_strokes(path: Path) -> tuple[Stroke, ...]:
    """One stroke a visible subpath, in document order and in the units of the `viewBox`.

    A filled shape gives its outline; text and bitmaps give nothing. Raises `InputError`, naming the file.
    """
    try:
        return _trace(_parse(read_limited(path)))
    except InputError as error:
        raise error.at(str(path)) from None


def _parse(content: bytes) -> Element:
    try:
        root: Element = ElementTree.fromstring(content)
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are not read; save it as plain SVG") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"it is not well-formed XML: {error}") from None
    if _name(root) != "svg":
        raise InputError("it is XML but not SVG")
    _check_expanded_size(root)
    return root


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _check_expanded_size(root: Element) -> None:
    """Walk the document as `use` unfolds it, since a few nested copies can stand for billions."""
    by_id = {f"#{element.get('id')}": element for element in root.iter() if "id" in element.attrib}
    waiting, count, characters = [(root, 0)], 1, 0
    while waiting:
        element, depth = waiting.pop()
        inside = list(element)
        if _name(element) == "use":
            links = (value for key, value in element.items() if key.endswith("href"))
            inside += [by_id[f"#{link[1:]}"] for link in links if f"#{link[1:]}" in by_id]
        count += len(inside)
        characters += sum(len(value) for key, value in element.items() if not key.endswith("href"))
        if characters > MAX_ATTRIBUTE_CHARACTERS:
            limit = f"{MAX_ATTRIBUTE_CHARACTERS:,} characters"
            raise InputError(f"with its copies its path data is over the limit of {limit}", "too_large")
        if count > MAX_ELEMENTS:
            raise InputError(f"with its copies it has over {MAX_ELEMENTS:,} elements", "too_large")
        if depth > MAX_DEPTH:
            raise InputError(
                f"it nests over {MAX_DEPTH} levels deep, or a `use` refers to itself", "too_large"
            )
        waiting += [(child, depth + 1) for child in inside]


def _trace(root: Element) -> tuple[Stroke, ...]:
    strokes: list[Stroke] = []
    points = 0
    try:
        for shape in _visible_shapes(root):
            for stroke in _subpaths(shape):
                strokes.append(stroke)
                points += len(stroke)
                if len(strokes) > MAX_STROKES or points > MAX_POINTS:
                    limits = f"{MAX_STROKES:,} strokes or {MAX_POINTS:,} points"
                    raise InputError(f"it draws more than {limits}", "too_large")
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise InputError("a shape or transform in it is malformed") from error
    ink = np.concatenate(strokes) if strokes else np.zeros((1, 2))
    if not (np.abs(ink) < 1e12).all():
        raise InputError("a coordinate in it is out of range")
    if np.ptp(ink, axis=0).max() < 1e-9:
        raise InputError("it has nothing to draw; text and bitmaps must be turned into paths first")
    return tuple(strokes)


def _visible_shapes(root: Element) -> Iterator[Any]:
    # Without its viewport the root applies no scale, so coordinates stay as the file writes them.
    box = svgelements.Viewbox(root.attrib.pop("viewBox", None))
    for key in ("width", "height", "x", "y"):
        root.attrib.pop(key, None)
    # svgelements draws some definitions where they stand, unless they are inside `defs`.
    for parent in list(root.iter()):
        for index, child in enumerate(parent):
            if _name(child) in _NOT_DRAWN_IN_PLACE:
                parent[index] = Element("defs")
                parent[index].append(child)
    source = io.BytesIO(tostring(root))
    document = svgelements.SVG.parse(
        source, reify=False, width=box.width, height=box.height, on_error="raise"
    )
    for shape in document.elements():
        if isinstance(shape, svgelements.Shape) and shape.values.get("visibility") != "hidden":
            painted = shape.stroke.value is not None or shape.fill.value is not None
            if painted:
                yield shape


def _subpaths(shape: Any) -> Iterator[Stroke]:
    """Curves are flattened before the transform is applied, which keeps sheared arcs exact."""
    m = shape.transform
    linear, shift = np.array([[m.a, m.b], [m.c, m.d]], dtype=float), np.array([m.e, m.f], dtype=float)
    points: list[Any] = []
    for segment in (*shape.segments(transformed=False), svgelements.Move()):
        if isinstance(segment, svgelements.Move) or len(points) > MAX_POINTS:
            if points:
                yield np.array(points, dtype=np.float64) @ linear + shift
            points = []
            continue
        if not points:
            points.append((segment.start.x, segment.start.y))
        if isinstance(segment, svgelements.Curve):
            points.extend((x, y) for x, y in segment.npoint(_ALONG_CURVE))
        else:
            points.append((segment.end.x, segment.end.y))
