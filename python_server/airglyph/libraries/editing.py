"""Making a library and adding to it. A manifest is only ever added to, so its comments and layout stay."""

import json
import re
import tomllib
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from airglyph.libraries.files import read_limited
from airglyph.libraries.library import (
    Symbol,
    find_library,
    implied_symbols,
    label_of,
    library_names,
    load_library,
    shipped_libraries,
    svg_files,
)
from airglyph.libraries.manifest import FORMAT, MANIFEST_NAME, MAX_FORMS, check_label, read_manifest
from airglyph.libraries.svg import as_svg, read_strokes
from airglyph_capture.atomic import write_atomically
from airglyph_capture.device_names import is_device_name
from airglyph_protocol.errors import InputError

_HEAD = """\
format = {format}
title = {title}

# Other libraries whose symbols this one also holds: shipped ones by name, or folders relative to this one.
include = {include}

# Add a symbol with `airglyph library add`, or write a table like this one. Every key may be left out.
#
# [symbols.valve]
# title = "Gate valve"                      # its name for people
# forms = ["valve.svg", "valve-open.svg"]   # each way that people draw it; the first is the clean symbol
# terminals = [[-50, 0], [50, 0]]           # where wires join, in viewBox units
# turn = true                               # it is the same symbol when turned
# mirror = true                             # it is the same symbol when mirrored
"""


@dataclass(frozen=True)
class Addition:
    """The SVG is `file`, and form number `form` (from 1) of the symbol `label`."""

    label: str
    file: Path
    form: int
    turn: bool
    mirror: bool


def new_library(folder: Path, title: str | None = None, include: str | None = None) -> Path:
    """Write a commented manifest that lists the SVG files already in `folder`, and return its path."""
    path = folder / MANIFEST_NAME
    if path.exists():
        raise InputError(f"{path} is already there, and was left as it is")
    if folder.is_file():
        raise InputError(f"{folder} is a file; give the name of a folder")
    names = []
    if include is not None:
        load_library(include)
        names = [
            n if n in shipped_libraries() else find_library(n).as_posix() for n in library_names(include)
        ]
    if folder.resolve().as_posix() in names:
        raise InputError(f"{folder} cannot include itself")
    _write(path, _first_manifest(folder, svg_files(folder) if folder.is_dir() else [], title, names).encode())
    return path


def add_forms(
    library: str,
    svgs: Iterable[Path],
    label: str | None = None,
    turn: bool | None = None,
    mirror: bool | None = None,
) -> Iterator[Addition]:
    """Copy each file into a library as a new symbol, or as a further form of the one that has `label`.

    An included symbol that gains a form is copied in whole, since the manifest must then define it.
    `turn` and `mirror` are left as they are if None. The manifest is written once, when the iteration
    ends for any reason. A file that raises `InputError` changes nothing, and those before it stay.
    """
    folder = find_library(library)
    if folder in map(find_library, shipped_libraries()):
        raise InputError(
            f"{folder.name} comes with Airglyph and cannot be changed; "
            f"make your own with `airglyph library new FOLDER --include {folder.name}`"
        )
    options = {key: value for key, value in (("turn", turn), ("mirror", mirror)) if value is not None}
    draft, finished = None, None
    try:
        for svg in svgs:
            check_label(name := label_of(svg) if label is None else label)
            read_strokes(svg)
            draft = draft or _Draft(folder, _manifest_text(folder, svg, name))
            addition = draft.add(svg, name, options)
            finished = draft.text
            yield addition
    finally:
        if finished is not None:
            _write((folder / MANIFEST_NAME).resolve(), finished.encode())


class _Draft:
    """A manifest's text and what it parses to, kept in step. It is of no more use once `add` has raised."""

    def __init__(self, folder: Path, text: str) -> None:
        self.text, self._meant, self._folder = text, _parse(text), folder
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._takes_tables = False
        self._stems = {label_of(p).casefold() for p in folder.iterdir() if p.suffix.lower() == ".svg"}
        self._library = cache(lambda name: load_library(str(find_library(name, folder))))

    def add(self, svg: Path, label: str, options: dict[str, bool]) -> Addition:
        folder, content = self._folder, read_limited(svg)
        entry = self._meant.setdefault("symbols", {}).get(label)
        forms = [] if entry is None else entry.get("forms", [f"{label}.svg"])
        names = _free_names(folder, label, self._stems)
        changes: dict[str, Any] = {}
        copies: dict[Path, bytes] = {}
        if entry is None and (inherited := self._included(label)) is not None:
            copies = {next(names): as_svg(form) for form in inherited.forms}
            forms = [
                {"file": c.name, "terminals": [*map(list, t)]}
                | ({"variant": True} if i in inherited.variants else {})
                | ({"like": [*copies][inherited.like[i]].name} if i in inherited.like else {})
                for i, (c, t) in enumerate(zip(copies, inherited.terminals, strict=True))
            ]
            changes = {"title": inherited.title, "turn": inherited.turn, "mirror": inherited.mirror}
        files = [folder / (form if isinstance(form, str) else form["file"]) for form in forms]
        same = [file for file in files if file.is_file() and read_limited(file) == content]
        file = same[0] if same else svg.resolve() if svg.resolve().parent == folder else next(names)
        changes |= {} if same else {"forms": [*forms, file.name]}
        if len(changes.get("forms", ())) > MAX_FORMS:
            raise InputError(f"{label!r} already has {MAX_FORMS} forms, which is the limit")
        self._set(label, changes | options)
        for target, drawn in {**copies, file: content}.items():
            if not target.exists():
                _write(target, drawn)
                self._stems.add(label_of(target).casefold())
        entry, form = self._meant["symbols"][label], [*files, file].index(file) + 1
        return Addition(label, file, form, entry.get("turn", False), entry.get("mirror", False))

    def _included(self, label: str) -> Symbol | None:
        libraries = map(self._library, self._meant.get("include", ()))
        return next((library.symbols[label] for library in libraries if label in library.symbols), None)

    def _set(self, label: str, changes: dict[str, Any]) -> None:
        symbols = self._meant["symbols"]
        self.text += "" if self.text.endswith("\n") else self._newline
        if label not in symbols:
            symbols[label] = changes
            longer = self.text + _table(label, changes).replace("\n", self._newline)
            # A layout that took one new table takes any, so many new symbols cost one parse.
            self.text = longer if self._takes_tables else self._first_right([longer], label)
            self._takes_tables = True
        for key, value in changes.items():
            if symbols[label].get(key) != value:
                symbols[label][key] = value
                self.text = self._first_right(_edits(self.text, label, key, value, self._newline), label)

    def _first_right(self, edits: Iterable[str], label: str) -> str:
        """An edit is taken only if the manifest then parses to exactly what was meant."""
        for edit in edits:
            if _parse(edit) == self._meant:
                return edit
        cause = f"it cannot be edited as it is laid out; write [symbols.{_key(label)}] as a table"
        raise InputError(cause).at(str(self._folder / MANIFEST_NAME))


def _manifest_text(folder: Path, svg: Path, label: str) -> str:
    """The folder's manifest, once checked, or else a first one to which `svg` can be added as `label`."""
    if (path := folder / MANIFEST_NAME).exists():
        read_manifest(path)
        return read_limited(path).decode()
    renamed = svg.resolve().name if svg.resolve().parent == folder and label != label_of(svg) else None
    return _first_manifest(folder, [file for file in svg_files(folder) if file.name != renamed])


def _first_manifest(
    folder: Path, files: Sequence[Path], title: str | None = None, include: Sequence[str] = ()
) -> str:
    """A manifest under which `files` mean what they meant without one."""
    text = _HEAD.format(format=FORMAT, title=_toml(title or folder.resolve().name), include=_toml(include))
    for file, symbol in zip(files, implied_symbols(files).values(), strict=True):
        text += _table(symbol.label, {"forms": [file.name], "turn": symbol.turn})
    return text


def _free_names(folder: Path, label: str, taken: Container[str]) -> Iterator[Path]:
    """New files in `folder` whose names are safe on any system, including those that ignore letter case."""
    stem = re.sub(r"[^\w-]+", "_", label.lower())[:40].strip("_-") or "symbol"
    if is_device_name(stem):
        stem += "_"
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return (folder / f"{name}.svg" for name in stems if name.casefold() not in taken)


def _edits(text: str, label: str, key: str, value: Any, newline: str) -> Iterator[str]:
    """Texts in which `key` may have been set: by a new line, a changed word, or a last item in its list."""
    for header in re.finditer(r"(?m)^[ \t]*\[.*\n", text):
        if _parse(header[0]) != {"symbols": {label: {}}}:
            continue
        end = header.end()
        if found := re.compile(rf"(?m)^[ \t]*[\"']?{key}[\"']?[ \t]*=[ \t]*(true|false|\[)").search(
            text, end
        ):
            if isinstance(value, bool):
                yield text[: found.start(1)] + _toml(value) + text[found.end(1) :]
            else:
                for item in islice(re.compile(r"[\"'}]").finditer(text, found.end()), 4 * MAX_FORMS):
                    yield f"{text[: item.end()]}, {_toml(value[-1])}{text[item.end() :]}"
        yield f"{text[:end]}{key} = {_toml(value)}{newline}{text[end:]}"


def _table(label: str, values: dict[str, Any]) -> str:
    return f"\n[symbols.{_key(label)}]\n" + "".join(f"{k} = {_toml(v)}\n" for k, v in values.items())


def _key(label: str) -> str:
    return label if re.fullmatch(r"[A-Za-z0-9_-]+", label) else _toml(label)


def _toml(value: Any) -> str:
    """JSON's strings, numbers and booleans are TOML's too, except that TOML escapes DEL."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _parse(text: str) -> dict[str, Any]:
    """Empty if `text` is not TOML."""
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text.removeprefix("\ufeff"))
    return {}


def _write(path: Path, content: bytes) -> None:
    with write_atomically(path) as file:
        file.write(content)
