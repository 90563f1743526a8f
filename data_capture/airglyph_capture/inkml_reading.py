"""Finding the symbols of an InkML file, and the strokes of each."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import numpy as np

from airglyph_capture.inkml_context import Formats
from airglyph_capture.inkml_document import (
    INK,
    MAX_DEPTH,
    MAX_REUSE,
    OWN_TYPES,
    Document,
    Element,
    TooMuchReuseError,
)
from airglyph_capture.inkml_trace import decode_trace
from airglyph_capture.names import as_name
from airglyph_capture.text_formats import EXTRA_PREFIX, Scalar, quoted, scratch_database
from airglyph_protocol.drawing import Drawing, Stroke, as_strokes
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_POINTS, MAX_STROKES

_TRACE_COST = 32
_POSITION = re.compile(r"[1-9]\d{0,8}(:[1-9]\d{0,8})*", re.ASCII)

_Ink: TypeAlias = "tuple[Element, Stroke] | list[_Ink]"
"""A trace with its points, or the ink of a group in order."""


def read_inkml(path: Path) -> Iterator[Drawing | InputError]:
    """Each symbol's drawing or error. Raises `InputError` if the file is not InkML or is past a limit.

    Traces that belong to no symbol come last, as one drawing with no label.
    """
    with scratch_database(path) as scratch:
        document = Document(path, scratch)
        try:
            reader = _Reader(path, document)
            root = document.element(1)
            yield from reader.symbols(root, {})
            yield from reader.leftovers(root)
        except TooMuchReuseError:
            message = f"its references repeat ink to over {MAX_REUSE} times the file's size"
            raise InputError(message, "too_large").at(str(path)) from None


class _Reader:
    def __init__(self, path: Path, document: Document) -> None:
        self._path = path
        self._document = document
        self._formats = Formats(document)
        self._viewed = lru_cache(8)(self._follow)
        self._elements = self._points = self._depth = 0
        self._taken: set[int] = set()
        self._failed = False

    def symbols(self, element: Element, inherited: dict[str, Scalar]) -> Iterator[Drawing | InputError]:
        """A symbol is an innermost labelled element or, where nothing is labelled, an innermost group."""
        annotations = {**inherited, **element.annotations}
        self._document.spend(len(inherited))
        labelled = element.label is not None and not element.holds_labels
        if not labelled and (element.holds_labels or element.holds_groups):
            for child in self._document.children(element):
                if child.tag in INK and self._is_symbol_or_holds_one(child):
                    yield from self.symbols(child, annotations)
            if element.holds_labels:
                return
        source = f"{self._path}, line {element.line}"
        self._elements = self._points = self._depth = 0
        try:
            is_file = element.number == 1
            ink = self._ink(element, unviewed=is_file) if labelled else self._ungrouped(element)
            if ink is not None and (ink or not is_file):
                self._taken.update(trace.number for trace, _ in _traces(ink))
                yield _drawing(ink, element.label, annotations, source)
        except InputError as error:
            self._failed = True
            yield error.at(source)

    def leftovers(self, root: Element) -> Iterator[Drawing | InputError]:
        """The traces that no symbol took. Nothing after a bad symbol, whose traces are not known."""
        left = () if self._failed else self._document.traces_besides(self._taken)
        drawn = (trace for trace in left if not trace.is_definition and not trace.is_hover)
        if (first := next(drawn, None)) is None:
            return
        source = f"{self._path}, line {first.line} (the traces that are in no symbol's group)"
        self._elements = self._points = self._depth = 0
        try:
            yield _drawing([*map(self._ink, chain([first], drawn))], None, root.annotations, source)
        except InputError as error:
            yield error.at(source)

    def _is_symbol_or_holds_one(self, element: Element) -> bool:
        if element.label is not None or element.holds_labels:
            return True
        return element.is_group and not self._document.is_viewed(element)

    def _ungrouped(self, group: Element) -> "_Ink | None":
        """The ink directly in an unlabelled group. None if all of it belongs to other symbols."""
        ink, empty = [], True
        for child in self._document.children(group):
            if child.tag in INK:
                empty = False
                if not child.is_group and not self._document.is_viewed(child):
                    ink.append(self._ink(child))
        return ink if ink or empty else None

    def _ink(self, element: Element, unviewed: bool = False) -> _Ink:
        """With `unviewed`, ink that a view shows is taken only there, so that it does not come twice."""
        self._elements += 1
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError("trace views refer to each other in a circle, or too deeply", "too_large")
        if self._elements > 10 * MAX_STROKES or self._points > 10 * MAX_POINTS:
            message = f"the symbol is over the limit of {MAX_STROKES:,} strokes or {MAX_POINTS:,} points"
            raise InputError(message, "too_large")
        ink: _Ink = []
        if element.tag == "trace":
            ink = element, self._stroke(element)
        elif "traceDataRef" in element.attributes:
            whole = self._viewed(element.attributes["traceDataRef"])
            ink = _select(whole, _position(element, "from"), _position(element, "to"))
            self._document.spend(sum(_TRACE_COST + len(points) for _, points in _traces(ink)))
        else:
            ink = [
                self._ink(child, unviewed)
                for child in self._document.children(element)
                if child.tag in INK and not (unviewed and self._document.is_viewed(child))
            ]
        self._depth -= 1
        return ink

    def _follow(self, reference: str) -> _Ink:
        return self._ink(self._document.find(reference, INK))

    def _stroke(self, trace: Element) -> Stroke:
        try:
            form = self._formats.of(trace.context)
            points = decode_trace(trace.text, form)
            if form.own_clock and points.shape[1] == 3 and "timeOffset" in trace.attributes:
                points[:, 2] += _time_offset(trace.attributes["timeOffset"])
        except InputError as error:
            raise error.at(f"the trace on line {trace.line}") from None
        self._points += len(points)
        return points


def _time_offset(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"timeOffset is {quoted(text)}, not a number") from None


def _position(view: Element, name: str) -> list[int]:
    """`from` or `to`: indices from 1, through groups down to a point, as in `2:5`."""
    text = view.attributes.get(name, "").strip()
    if text and not _POSITION.fullmatch(text):
        raise InputError(f"{name} on line {view.line} is {quoted(text)}, not indices from 1 such as '2:5'")
    return [int(index) for index in text.split(":")] if text else []


def _select(ink: _Ink, first: list[int], last: list[int]) -> _Ink:
    """The part from `first` to `last`, both included. An empty position is the very start or end."""
    if not first and not last:
        return ink
    size = len(ink) if isinstance(ink, list) else len(ink[1])
    start, stop = first[0] if first else 1, last[0] if last else size
    if not start <= stop <= size or (isinstance(ink, tuple) and (first[1:] or last[1:])):
        raise InputError("a trace view's from and to lie outside the ink that it refers to")
    if isinstance(ink, tuple):
        return ink[0], ink[1][start - 1 : stop]
    return [
        _select(ink[index - 1], first[1:] if index == start else [], last[1:] if index == stop else [])
        for index in range(start, stop + 1)
    ]


def _traces(ink: _Ink) -> Iterator[tuple[Element, Stroke]]:
    pending = [ink]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            yield part
        else:
            pending += reversed(part)


def _drawing(ink: _Ink, label: Scalar | None, annotations: dict[str, Scalar], source: str) -> Drawing:
    strokes: list[list[Stroke]] = []
    for trace, points in _traces(ink):
        if trace.is_hover:
            continue
        continues = trace.attributes.get("continuation") in ("middle", "end")
        if continues and strokes and strokes[-1][0].shape[1] == points.shape[1]:
            strokes[-1].append(points)
        else:
            strokes.append([points])
    return Drawing(
        strokes=as_strokes([np.concatenate(pieces) for pieces in strokes]),
        label=as_name(label, "label"),
        writer=as_name(annotations.get("writer"), "writer"),
        extra={
            key.removeprefix(EXTRA_PREFIX): value
            for key, value in annotations.items()
            if key not in OWN_TYPES
        },
        source=source,
    )
