"""An InkML file's elements, kept in a scratch database so that references can point anywhere."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

import msgspec

from airglyph_capture.text_formats import Scalar, quoted
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MAP_ENTRIES, MAX_MESSAGE_BYTES

MAX_DEPTH = 200
"""Elements within elements, and references to references. The MathML of a long formula reaches about 60."""

MAX_REUSE = 30
"""Times its own size, past 4 MiB, that a file may come to once every reference is followed."""

JSON_ENCODING = "application/json"
"""The `encoding` of an annotation that is a number, a truth value, or text that XML would alter."""

INK = ("trace", "traceGroup", "traceView")

OWN_TYPES = ("truth", "label", "writer")
"""The annotations that give a drawing its label and writer, in any letter case."""

_KEPT = {*INK, "ink", "definitions", "context", "inkSource", "traceFormat", "intermittentChannels", "channel"}

_FORMAT_REFERENCES = {"traceFormatRef", "inkSourceRef", "contextRef"}
_CHUNK = 2**20
_FREE_REUSE = 4 * 2**20


class TooMuchReuseError(Exception):
    """The file is past `MAX_REUSE`. No `InputError`, which would be taken for the fault of one symbol."""


class Element(msgspec.Struct, array_like=True, gc=False):
    """One element, with its annotations by type.

    `context` is the `contextRef` that it has or inherits from a group. Failing that, it is the number of
    the last top-level element before it to set the trace format, or 0.
    `holds_labels` and `holds_groups` speak of the ink within it, at any depth.
    `is_definition` says that it lies in `<definitions>`, where ink counts only if a view shows it.
    """

    number: int
    tag: str
    line: int
    attributes: dict[str, str]
    context: str | int
    text: str = ""
    annotations: dict[str, Scalar] = {}
    holds_labels: bool = False
    holds_groups: bool = False
    sets_format: bool = False
    is_definition: bool = False

    @property
    def label(self) -> Scalar | None:
        return self.annotations.get("truth", self.annotations.get("label"))

    @property
    def id(self) -> str | None:
        return self.attributes.get("xml:id", self.attributes.get("id"))

    @property
    def is_hover(self) -> bool:
        return self.attributes.get("type") == "penUp"

    @property
    def is_group(self) -> bool:
        return self.tag == "traceGroup" or (self.tag == "traceView" and "traceDataRef" not in self.attributes)


_decode = msgspec.json.Decoder(Element).decode


class Document:
    """Parses the whole file, or raises `InputError` with the line."""

    def __init__(self, path: Path, scratch: sqlite3.Connection) -> None:
        self._scratch = scratch
        self._allowance = _FREE_REUSE + MAX_REUSE * path.stat().st_size
        scratch.execute("CREATE TABLE elements (number INTEGER PRIMARY KEY, parent, id, viewed, tag, body)")
        for rows in _Parser().rows(path):
            scratch.executemany("INSERT INTO elements VALUES (?, ?, ?, ?, ?, ?)", rows)
        for column in ("parent", "id", "viewed"):
            scratch.execute(f"CREATE INDEX by_{column} ON elements ({column}) WHERE {column} IS NOT NULL")

    def element(self, number: int) -> Element:
        """The root is number 1."""
        return next(self._where("number = ?", number))

    def children(self, parent: Element) -> Iterator[Element]:
        return self._where("parent = ? ORDER BY number", parent.number)

    def find(self, reference: str, tags: tuple[str, ...]) -> Element:
        """The element that `#id` or `id` names. CROHME gives a group the id of a trace, so a trace wins."""
        named = self._where("id = ? LIMIT 16", reference.removeprefix("#"))
        found = [element for element in named if element.tag in tags]
        found = [element for element in found if element.tag == "trace"] or found
        if len(found) != 1:
            count = "more than one" if found else "no"
            raise InputError(f"{count} <{tags[0]}> in this file has the id {quoted(reference)}")
        return found[0]

    def is_viewed(self, element: Element) -> bool:
        """Whether a `<traceView>` refers to it."""
        if element.id is None or next(self._where("viewed = ? LIMIT 1", element.id), None) is None:
            return False
        return element.tag == "trace" or not any(self._where("id = ? AND tag = 'trace' LIMIT 1", element.id))

    def traces_besides(self, numbers: set[int]) -> Iterator[Element]:
        """In the order of the file."""
        every = self._scratch.execute("SELECT number FROM elements WHERE tag = 'trace' ORDER BY number")
        return (self.element(number) for (number,) in every if number not in numbers)

    def spend(self, size: int) -> None:
        """Count bytes towards `MAX_REUSE`. Every element that is looked up is counted here too."""
        self._allowance -= size
        if self._allowance < 0:
            raise TooMuchReuseError

    def _where(self, condition: str, value: int | str) -> Iterator[Element]:
        for (body,) in self._scratch.execute(f"SELECT body FROM elements WHERE {condition}", (value,)):
            self.spend(len(body))
            yield _decode(body)


class _Parser:
    """Turns the file into table rows. Prefixes are ignored, so any namespace or none will do."""

    def __init__(self) -> None:
        self._open: list[Element] = []
        self._rows: list[tuple[object, ...]] = []
        self._text: list[str] = []
        self._count = self._context = self._passing_over = self._last_tag_at = 0
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text.append
        self._expat.StartDoctypeDeclHandler = self._doctype
        self._expat.SkippedEntityHandler = self._refuse_entities

    def rows(self, path: Path) -> Iterator[list[tuple[object, ...]]]:
        with path.open("rb") as file:
            while True:
                chunk = file.read(_CHUNK)
                try:
                    self._feed(chunk, file.tell())
                except InputError as error:
                    raise error.at(f"{path}, line {self._expat.CurrentLineNumber}") from None
                yield self._rows
                self._rows.clear()
                if not chunk:
                    return

    def _feed(self, chunk: bytes, end: int) -> None:
        try:
            self._expat.Parse(chunk, not chunk)
        except InputError:
            raise
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise InputError(f"not valid XML at column {error.offset + 1} ({cause})") from None
        except (LookupError, ValueError):
            raise InputError("the declared encoding cannot be read; save the file as UTF-8") from None
        if end - self._last_tag_at > MAX_MESSAGE_BYTES:
            raise InputError(f"an element is over the limit of {MAX_MESSAGE_BYTES:,} bytes", "too_large")

    def _doctype(self, name: str, system: str | None, public: str | None, declares: int) -> None:
        if declares:
            self._refuse_entities()

    def _refuse_entities(self, *_: object) -> NoReturn:
        raise InputError("entities and other declarations in a DOCTYPE are not read; remove them")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        self._last_tag_at = self._expat.CurrentByteIndex
        if len(self._open) + self._passing_over >= MAX_DEPTH:
            raise InputError(f"elements are nested over the limit of {MAX_DEPTH} deep", "too_large")
        if not self._open and tag != "ink":
            raise InputError(f"this is not InkML: it starts with {quoted(tag)}, not 'ink'")
        if self._open and self._open[-1].tag in ("trace", "annotation"):
            raise InputError(f"<{self._open[-1].tag}> may hold only text, not the element {quoted(tag)}")
        self._text.clear()
        if self._passing_over or not (tag in _KEPT or tag == "annotation"):
            self._passing_over += 1
            return
        self._count += 1
        inherited = self._open[-1].context if len(self._open) > 1 else self._context
        context = attributes.get("contextRef") or inherited
        element = Element(self._count, tag, self._expat.CurrentLineNumber, attributes, context)
        element.is_definition = tag == "definitions" or (tag != "ink" and self._open[-1].is_definition)
        self._open.append(element)

    def _end(self, name: str) -> None:
        text = "".join(self._text)
        self._text.clear()
        if self._passing_over:
            self._passing_over -= 1
            return
        element = self._open.pop()
        if element.tag == "annotation":
            _annotate(self._open[-1], element.attributes, text.strip())
            return
        element.sets_format |= element.tag == "traceFormat"
        if element.tag == "trace":
            element.text = text
        if self._open:
            self._tell(self._open[-1], element)
        viewed = element.attributes.get("traceDataRef")
        self._rows.append(
            (
                element.number,
                self._open[-1].number if self._open else None,
                element.id,
                viewed and viewed.removeprefix("#"),
                element.tag,
                msgspec.json.encode(element),
            )
        )

    def _tell(self, parent: Element, child: Element) -> None:
        if child.tag in INK:
            parent.holds_labels |= child.holds_labels or child.label is not None
            parent.holds_groups |= child.is_group
        elif child.sets_format or _FORMAT_REFERENCES & child.attributes.keys():
            parent.sets_format = True
            if parent.number == 1 and child.tag != "definitions":
                self._context = child.number


def _annotate(element: Element, attributes: dict[str, str], text: str) -> None:
    if not text or "type" not in attributes:
        return
    if len(element.annotations) >= MAX_MAP_ENTRIES:
        raise InputError(f"an element has over {MAX_MAP_ENTRIES:,} annotations", "too_large")
    value: Scalar = text
    if attributes.get("encoding") == JSON_ENCODING:
        try:
            value = msgspec.json.decode(text, type=Scalar)
        except msgspec.DecodeError:
            value = text
    kind = attributes["type"]
    own = kind.strip().lower()
    element.annotations.setdefault(own if own in OWN_TYPES else kind, value)
