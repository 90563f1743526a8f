"""What an SVG paints, in order: flattened shapes with their colours and clips."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

import numpy as np
import svgelements
from svgelements import Matrix

from airglyph.libraries import svg_text
from airglyph.libraries.svg_document import check_size
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_POINTS, MAX_STROKES

MAX_ATTRIBUTE_CHARACTERS = 1_000_000
"""Path data and all other attributes but embedded bitmaps and diagrams, counting each copy."""

Colour: TypeAlias = tuple[float, float, float, float]
"""Red, green, blue and opacity, each from 0 to 1."""

BLACK: Colour = (0, 0, 0, 1)

_ALONG_CURVE = np.linspace(0, 1, 17)[1:]
_SHAPES = {
    "path": svgelements.Path,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
    "line": svgelements.SimpleLine,
    "polyline": svgelements.Polyline,
    "polygon": svgelements.Polygon,
}
_GEOMETRY = {"points", "x", "y", "width", "height", "r", "rx", "ry", "cx", "cy", "x1", "y1", "x2", "y2"}
_INHERITED = {
    *("fill", "fill-opacity", "fill-rule", "clip-rule", "stroke", "stroke-opacity", "stroke-width", "color"),
    *("visibility", "marker-start", "marker-end", "font-size", "text-anchor"),
}
_DRAW_IO_NOTICE = re.compile(r"svg-export-text-problems|support/solutions/articles/16000042487")


@dataclass(frozen=True, eq=False)
class Mark:
    """One shape. It shows only where it is inside some mark of each of `clips`. `pen` is its line width."""

    subpaths: tuple[Stroke, ...]
    stroke: Colour | None = None
    fill: Colour | None = None
    even_odd: bool = False
    pen: float = 0
    clips: tuple[tuple["Mark", ...], ...] = ()
    lettering: bool = False


@dataclass(frozen=True)
class _Context:
    style: Mapping[str, str]
    matrix: Any
    opacity: float = 1
    clips: tuple[tuple[Mark, ...], ...] = ()
    depth: int = 0

    def under(self, transform: str) -> "_Context":
        return replace(self, matrix=Matrix(transform) * self.matrix)

    def place(self, points: Any) -> Stroke:
        m = self.matrix
        linear = np.array([[m.a, m.b], [m.c, m.d]], dtype=float)
        return np.asarray(np.asarray(points) @ linear + np.array([m.e, m.f], dtype=float), np.float64)

    def paint(self, kind: str) -> Colour | None:
        """A gradient or pattern counts as black, and `light-dark()` as its light colour."""
        value = self.style.get(kind, "black" if kind == "fill" else "none").lower()
        if value == "currentcolor":
            value = self.style.get("color", "black").lower()
        if light := re.match(r"light-dark\(\s*([#\w]+(?:\([^()]*\))?)", value):
            value = light[1]
        if value in ("none", "transparent"):
            return None
        colour = svgelements.Color("black" if value.startswith(("url", "var", "context")) else value)
        opacity = self.opacity * colour.opacity * _length(self.style.get(f"{kind}-opacity", "1"), 1)
        return (colour.red / 255, colour.green / 255, colour.blue / 255, min(opacity, 1)) if opacity else None


class Page:
    """`marks` are in the units of `box`, the `viewBox` as x, y, width, height. `bitmaps` are only counted."""

    def __init__(self, root: Element) -> None:
        self.box = _view_box(root)
        self.bitmaps = 0
        self._by_id = {element.get("id"): element for element in root.iter()}
        self._elements = self._characters = self._strokes = self._points = 0
        self._size = self.box[2:] if self.box else (1000.0, 1000.0)
        root.tag = "g"
        self.marks = list(self._walk(root, _Context({}, Matrix())))

    def _enter(self, element: Element, outer: _Context) -> _Context | None:
        """The context inside `element`, or None if it is hidden."""
        self._elements += 1
        check_size(self._elements, outer.depth)
        self._characters += sum(len(v) for k, v in element.items() if not k.endswith(("href", "content")))
        if self._characters > MAX_ATTRIBUTE_CHARACTERS:
            limit = f"{MAX_ATTRIBUTE_CHARACTERS:,} characters"
            raise InputError(f"with its copies its path data is over the limit of {limit}", "too_large")
        if element.get("display") == "none" or _DRAW_IO_NOTICE.search(_link(element)[:200]):
            return None
        own = {key: value.strip() for key, value in element.items() if key in _INHERITED}
        style = {**outer.style, **{key: value for key, value in own.items() if value not in ("", "inherit")}}
        opacity = outer.opacity * _length(element.get("opacity", "1"), 1)
        inner = _Context(style, outer.matrix, opacity, outer.clips, outer.depth + 1)
        inner = inner.under(element.get("transform", ""))
        clip = self._target(element.get("clip-path", ""))
        if clip is not None and clip.get("clipPathUnits") != "objectBoundingBox":
            window = _Context({"clipping": ""}, inner.matrix, depth=inner.depth)
            inner = replace(inner, clips=(*inner.clips, tuple(self._inside(clip, window))))
        return inner

    def _target(self, reference: str) -> Element | None:
        """The element that `#id` or `url(#id)` names."""
        return self._by_id.get(reference.partition("#")[2].strip("\"') ")) if "#" in reference else None

    def _inside(self, element: Element, outer: _Context) -> Iterator[Mark]:
        if context := self._enter(element, outer):
            for child in element:
                yield from self._walk(child, context)

    def _walk(self, element: Element, outer: _Context) -> Iterator[Mark]:
        tag = element.tag
        if tag in ("g", "a"):
            yield from self._inside(element, outer)
        elif tag == "svg":
            yield from self._inside(element, outer.under(self._viewport(element, element.attrib)))
        elif not (context := self._enter(element, outer)):
            return
        elif tag == "switch":
            yield from self._switch(element, context)
        elif tag == "use":
            yield from self._use(element, context)
        elif context.style.get("visibility") in ("hidden", "collapse"):
            return
        elif tag in _SHAPES:
            yield from self._shape(element, context)
        elif tag == "text":
            yield from self._text(element, context)
        elif tag == "image":
            self.bitmaps += 1
        elif tag in ("foreignObject", "flowRoot") and (words := _words(element)):
            raise InputError(f"its text {words[:40]!r} is not plain SVG; delete it, or turn it into paths")

    def _switch(self, element: Element, context: _Context) -> Iterator[Mark]:
        """draw.io follows an HTML label with the same words as `text`, or as a bitmap of them."""
        html, picture = element.find("foreignObject"), element.find("image")
        if html is not None and picture is not None:
            x, y, width, height = self._frame(picture.attrib)
            size = [part.attrib["font-size"] for part in html.iter() if "font-size" in part.attrib] or ["12"]
            style = {"fill": "black", "font-size": size[-1], "text-anchor": "middle"}
            baseline = y + height / 2 + _length(size[-1], 12) / 4
            yield from self._letter(_words(html), x + width / 2, baseline, replace(context, style=style))
            return
        usable = [c for c in element if c.tag != "foreignObject" and "requiredExtensions" not in c.attrib]
        for child in (usable or list(element))[:1]:
            yield from self._walk(child, context)

    def _use(self, element: Element, context: _Context) -> Iterator[Mark]:
        link = _link(element)
        if not link.startswith("#") and link:
            raise InputError(f"it uses another file, {link[:60]!r}; embed that part")
        if (used := self._target(link)) is None:
            return
        if used.tag in ("symbol", "svg"):
            yield from self._inside(used, context.under(self._viewport(used, used.attrib | element.attrib)))
        else:
            x, y, _, _ = self._frame(element.attrib)
            yield from self._walk(used, context.under(f"translate({x} {y})"))

    def _frame(self, values: Mapping[str, str]) -> list[float]:
        defaults = {"x": "0", "y": "0", "width": "100%", "height": "100%"}
        return [_length(values.get(k, v), self._size[i % 2]) for i, (k, v) in enumerate(defaults.items())]

    def _viewport(self, element: Element, frame: Mapping[str, str]) -> str:
        """The transform that fits the element's `viewBox` into `frame`."""
        x, y, width, height = self._frame(frame)
        if not (box := _view_box(element)):
            return f"translate({x} {y})"
        aspect = element.get("preserveAspectRatio")
        return str(svgelements.Viewbox.viewbox_transform(x, y, width, height, *box, aspect))

    def _shape(self, element: Element, context: _Context) -> Iterator[Mark]:
        if element.tag == "path":
            shape = svgelements.Path(element.get("d", ""))
        else:
            shape = _SHAPES[element.tag]({k: v for k, v in element.items() if k in _GEOMETRY and v != "auto"})
            shape.render(ppi=96, width=self._size[0], height=self._size[1])
        local = [] if shape.is_degenerate() else list(_flatten(shape))
        subpaths, style = self._counted(local, context), context.style
        if not subpaths:
            return
        if "clipping" in style:
            yield Mark(subpaths, fill=BLACK, even_odd=style.get("clip-rule") == "evenodd")
            return
        width = _length(style.get("stroke-width", "1"), self._size[0])
        stroke, fill = context.paint("stroke") if width else None, context.paint("fill")
        pen = width * math.sqrt(abs(context.matrix.determinant))
        mark = Mark(subpaths, stroke, fill, style.get("fill-rule") == "evenodd", pen, context.clips)
        if "fill" in style or not fill:
            yield mark
        elif "stroke" in style and stroke:
            yield replace(mark, fill=None)
        else:
            # With no paint named, an open path was meant as a line.
            closed = [np.allclose(line[0], line[-1], 0, np.ptp(line, axis=0).max() / 50) for line in local]
            yield replace(mark, subpaths=tuple(s for s, c in zip(subpaths, closed, strict=True) if c))
            lines = tuple(s for s, c in zip(subpaths, closed, strict=True) if not c)
            yield replace(mark, subpaths=lines, stroke=fill, fill=None)
        yield from self._marker("marker-start", local[0], width, context)
        yield from self._marker("marker-end", local[-1][::-1], width, context)

    def _marker(self, kind: str, from_end: Stroke, pen: float, context: _Context) -> Iterator[Mark]:
        """The arrowhead or the like on the first point of `from_end`."""
        if (marker := self._target(context.style.get(kind, ""))) is None:
            return
        (x, y), orient = from_end[0], marker.get("orient", "0")
        dx, dy = next((step for step in from_end - from_end[0] if step.any()), (1, 0))
        outward = kind == "marker-end" or orient == "auto-start-reverse"
        angle = f"{math.degrees(math.atan2(dy, dx)) + 180 * outward}" if orient.startswith("auto") else orient
        scale = 1 if marker.get("markerUnits") == "userSpaceOnUse" else pen
        if box := _view_box(marker):
            width, height = (_length(marker.get(key, "3"), 1) for key in ("markerWidth", "markerHeight"))
            scale *= min(width / box[2], height / box[3])
        ref_x, ref_y = (_length(marker.get(key, "0"), 1) for key in ("refX", "refY"))
        placed = f"translate({x} {y}) rotate({angle}) scale({scale}) translate({-ref_x} {-ref_y})"
        yield from self._inside(marker, replace(context, style={}).under(placed))

    def _text(self, element: Element, context: _Context, x: float = 0, y: float = 0) -> Iterator[Mark]:
        """A `tspan` that says where it stands is a line of its own."""
        x, y = (_length((element.get(k, "").split() or [str(v)])[0], 1) for k, v in (("x", x), ("y", y)))
        words = element.text or ""
        for span in element:
            if span.tag == "textPath":
                raise InputError("its text on a path cannot be drawn; delete it, or turn it into paths")
            if span.tag in ("tspan", "a") and (inner := self._enter(span, context)):
                if "x" in span.attrib or "y" in span.attrib or (len(element) == 1 and not words.strip()):
                    yield from self._text(span, inner, x, y)
                else:
                    words += "".join(span.itertext())
            words += span.tail or ""
        yield from self._letter(" ".join(words.split()), x, y, context)

    def _letter(self, words: str, x: float, y: float, context: _Context) -> Iterator[Mark]:
        if words and (colour := context.paint("fill") or context.paint("stroke")):
            size = _length(context.style.get("font-size", "16"), 16) or 16
            lines = svg_text.outlines(words, size, context.style.get("text-anchor", "start"))
            subpaths = self._counted(lines, context.under(f"translate({x} {y})"))
            yield Mark(subpaths, fill=colour, clips=context.clips, lettering=True)

    def _counted(self, lines: list[Stroke], context: _Context) -> tuple[Stroke, ...]:
        self._strokes += len(lines)
        self._points += sum(map(len, lines))
        if self._strokes > MAX_STROKES or self._points > MAX_POINTS:
            limits = f"{MAX_STROKES:,} strokes or {MAX_POINTS:,} points"
            raise InputError(f"what it draws is over the limit of {limits}", "too_large")
        placed = tuple(map(context.place, lines))
        if not all((np.abs(line) < 1e12).all() for line in placed):
            raise InputError("a coordinate in it is out of range")
        return placed


def _link(element: Element) -> str:
    return element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "")


def _words(element: Element) -> str:
    return "" if "requiredExtensions" in element.attrib else " ".join("".join(element.itertext()).split())


def _length(text: str, whole: float) -> float:
    """In user units. `whole` is what 100% and 1em stand for."""
    return float(svgelements.Length(text).value(ppi=96, relative_length=whole, font_size=whole))


def _view_box(element: Element) -> tuple[float, ...] | None:
    box = tuple(map(float, element.get("viewBox", "").replace(",", " ").split()))
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def _flatten(shape: Any) -> Iterator[Stroke]:
    """Curves are flattened before the transform is applied, which keeps sheared arcs exact."""
    points: list[Any] = []
    total = 0
    for segment in (*shape.segments(transformed=False), svgelements.Move()):
        if isinstance(segment, svgelements.Move) or total + len(points) > MAX_POINTS:
            if points:
                yield np.array(points, dtype=np.float64)
            total, points = total + len(points), []
            if total > MAX_POINTS:
                return
            continue
        if not points:
            points.append((segment.start.x, segment.start.y))
        if isinstance(segment, svgelements.Curve):
            points.extend((x, y) for x, y in segment.npoint(_ALONG_CURVE))
        else:
            points.append((segment.end.x, segment.end.y))
