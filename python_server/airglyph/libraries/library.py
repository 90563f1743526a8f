"""Symbol libraries: a folder of SVG files, with or without a manifest."""

import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from airglyph.libraries.manifest import (
    MANIFEST_NAME,
    FormEntry,
    Point,
    SymbolEntry,
    check_label,
    read_manifest,
)
from airglyph.libraries.svg import read_strokes
from airglyph.libraries.turning import may_turn
from airglyph.progress import track
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError

Form: TypeAlias = tuple[Stroke, ...]
"""One way to draw a symbol, in the units of its SVG, y down."""

_SHIPPED = Path(__file__).parent
_MAX_INCLUDE_DEPTH = 20
_MAX_COMBINED = 50


@dataclass(frozen=True, eq=False)
class Symbol:
    """The first of `forms` is the clean symbol. `terminals[i]` are the points where wires join `forms[i]`.

    `turn` and `mirror` say whether it is still the same symbol when turned or mirrored. `variants`
    index the forms that are not replaced by the first, as a PNP transistor must not be by an NPN one.
    `like` maps the index of any other such form to that of the variant that replaces it.
    """

    label: str
    title: str
    forms: tuple[Form, ...]
    terminals: tuple[tuple[Point, ...], ...]
    turn: bool
    mirror: bool
    variants: tuple[int, ...] = ()
    like: Mapping[int, int] = field(default_factory=dict)

    def variant_of(self, form: int) -> int:
        """Which clean symbol replaces ink in this form: 0 for the first form, and from 1 the `variants`."""
        form = self.like.get(form, form)
        return self.variants.index(form) + 1 if form in self.variants else 0


@dataclass(frozen=True, eq=False)
class Library:
    """Symbols by label: those of included libraries first, then in the manifest's order."""

    name: str
    title: str
    symbols: Mapping[str, Symbol]


def freedoms(turn: bool, mirror: bool) -> str:
    """How a symbol may lie, in words."""
    return ", ".join(["turns"] * turn + ["mirrors"] * mirror) or "upright"


def shipped_libraries() -> list[str]:
    """The names of the libraries that come with Airglyph."""
    return sorted(manifest.parent.name for manifest in _SHIPPED.glob(f"*/{MANIFEST_NAME}"))


def load_library(name_or_folder: str) -> Library:
    """Read a shipped library, or else the one in that folder, or several joined by commas.

    Raises `InputError`.
    """
    loaded: dict[Path, Library] = {}
    names = library_names(name_or_folder)
    parts = [_load(find_library(name), (), loaded) for name in names]
    if len(parts) == 1:
        return parts[0]
    symbols: dict[str, Symbol] = {}
    for name, part in zip(names, parts, strict=True):
        for label, symbol in part.symbols.items():
            if symbols.setdefault(label, symbol) is not symbol:
                first = next(n for n, other in zip(names, parts, strict=True) if label in other.symbols)
                raise InputError(
                    f"{first} and {name} both define {label!r}; rename one, or `include` both in a "
                    f"{MANIFEST_NAME} that defines it"
                )
    return Library(",".join(p.name for p in parts), " + ".join(p.title for p in parts), symbols)


def library_names(text: str) -> list[str]:
    """The libraries in `logic,digits`. A comma in the name of a folder that exists does not divide it."""
    pieces, names = text.split(","), []
    if len(pieces) > _MAX_COMBINED:
        raise InputError(f"at most {_MAX_COMBINED} libraries can be combined")
    while pieces:
        joined = (n for n in range(len(pieces), 1, -1) if os.path.exists(",".join(pieces[:n]).strip()))  # noqa: PTH110
        count = next(joined, 1)
        names.append(",".join(pieces[:count]).strip())
        del pieces[:count]
    return [name for name in names if name] or [text]


def svg_files(folder: Path) -> list[Path]:
    """The folder's SVG files in order of name, less hidden ones such as macOS's `._valve.svg`."""
    return sorted(p for p in folder.iterdir() if p.suffix.lower() == ".svg" and not p.name.startswith("."))


def label_of(file: Path) -> str:
    """The file's name without its ending, with accents composed as they are typed."""
    return unicodedata.normalize("NFC", file.stem)


def implied_symbols(files: Sequence[Path]) -> dict[str, Symbol]:
    """What SVG files stand for without a manifest: a symbol each, which turns if that confuses nothing."""
    forms: dict[str, Form] = {}
    for file in track(files, "Reading symbols"):
        try:
            check_label(label := label_of(file))
            if label in forms:
                raise InputError("another file gives the same label; rename one")
        except InputError as error:
            raise error.at(str(file)) from None
        forms[label] = read_strokes(file)
    turns = may_turn(list(forms.values())) if forms else []
    return {
        label: Symbol(label, _title(label), (form,), ((),), turn, mirror=False)
        for (label, form), turn in zip(forms.items(), turns, strict=True)
    }


def find_library(name_or_folder: str, base: Path = Path()) -> Path:
    """The folder of one library. Raises `InputError`."""
    shipped, folder = shipped_libraries(), base / os.path.expanduser(name_or_folder)  # noqa: PTH111
    if name_or_folder in shipped:
        return _SHIPPED / name_or_folder
    if folder.name == MANIFEST_NAME:
        folder = folder.parent
    if name_or_folder and folder.is_dir():
        return folder.resolve()
    if name_or_folder.lower() in shipped:
        return _SHIPPED / name_or_folder.lower()
    raise InputError(
        f"there is no library {name_or_folder!r}; give one of {', '.join(shipped)}, or a folder of SVG files"
    )


def _load(folder: Path, including: tuple[Path, ...], loaded: dict[Path, Library]) -> Library:
    if folder in loaded:
        return loaded[folder]
    path = folder / MANIFEST_NAME
    if folder in including or len(including) > _MAX_INCLUDE_DEPTH:
        raise InputError(f"{path}: it includes itself, or includes nest over {_MAX_INCLUDE_DEPTH} deep")
    if not path.exists():
        if not (files := svg_files(folder)):
            raise InputError(f"{folder}: it holds no SVG files and no {MANIFEST_NAME}")
        return loaded.setdefault(folder, Library(folder.name, folder.name, implied_symbols(files)))
    manifest = read_manifest(path)
    symbols: dict[str, Symbol] = {}
    for name in manifest.include:
        try:
            included = find_library(name, folder)
        except InputError as error:
            raise error.at(str(path)) from None
        for label, symbol in _load(included, (*including, folder), loaded).symbols.items():
            if symbols.setdefault(label, symbol) is not symbol and label not in manifest.symbols:
                raise InputError(f"{path}: two included libraries define {label!r}; define it here to choose")
    symbols |= {label: _read_symbol(folder, label, entry) for label, entry in manifest.symbols.items()}
    if not symbols:
        raise InputError(f"{path}: it lists no symbols; add one with `airglyph library add`")
    loaded[folder] = Library(folder.name, manifest.title or folder.name, symbols)
    return loaded[folder]


def _title(label: str) -> str:
    return label.replace("_", " ")


def _read_symbol(folder: Path, label: str, entry: SymbolEntry) -> Symbol:
    forms = [FormEntry(form) if isinstance(form, str) else form for form in entry.forms or (f"{label}.svg",)]
    variants = {form.file: index for index, form in enumerate(forms) if index and form.variant}
    for form in forms:
        if form.like is not None and form.like not in variants:
            fault = f"symbol {label!r}: `like` names {form.like!r}, which is not one of its variants"
            raise InputError(fault).at(str(folder / MANIFEST_NAME))
    return Symbol(
        label=label,
        title=entry.title or _title(label),
        forms=tuple(read_strokes(folder / form.file.replace("\\", "/")) for form in forms),
        terminals=tuple(entry.terminals if form.terminals is None else form.terminals for form in forms),
        turn=entry.turn,
        mirror=entry.mirror,
        variants=tuple(variants.values()),
        like={index: variants[form.like] for index, form in enumerate(forms) if form.like is not None},
    )
