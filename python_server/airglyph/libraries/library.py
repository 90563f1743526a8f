"""Symbol libraries: a folder of SVG files and a manifest."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from airglyph.libraries.manifest import MANIFEST_NAME, FormEntry, Point, SymbolEntry, read_manifest
from airglyph.libraries.svg import read_strokes
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError

Form: TypeAlias = tuple[Stroke, ...]
"""One way to draw a symbol, in the units of its SVG, y down."""

_SHIPPED = Path(__file__).parent
_MAX_INCLUDE_DEPTH = 20


@dataclass(frozen=True, eq=False)
class Symbol:
    """The first of `forms` is the clean symbol. `terminals[i]` are the points where wires join `forms[i]`.

    `turn` and `mirror` say whether it is still the same symbol when turned or mirrored.
    """

    label: str
    title: str
    forms: tuple[Form, ...]
    terminals: tuple[tuple[Point, ...], ...]
    turn: bool
    mirror: bool


@dataclass(frozen=True, eq=False)
class Library:
    """Symbols by label: those of included libraries first, then in the manifest's order."""

    name: str
    title: str
    symbols: Mapping[str, Symbol]


def shipped_libraries() -> list[str]:
    """The names of the libraries that come with Airglyph."""
    return sorted(manifest.parent.name for manifest in _SHIPPED.glob(f"*/{MANIFEST_NAME}"))


def load_library(name_or_folder: str) -> Library:
    """Read a shipped library, or else the one in that folder. Raises `InputError`."""
    return _load(_find(name_or_folder, Path()), (), {})


def _find(name_or_folder: str, base: Path) -> Path:
    shipped, folder = shipped_libraries(), base / name_or_folder
    if name_or_folder in shipped:
        return _SHIPPED / name_or_folder
    if folder.name == MANIFEST_NAME:
        folder = folder.parent
    if folder.is_dir():
        return folder.resolve()
    if name_or_folder.lower() in shipped:
        return _SHIPPED / name_or_folder.lower()
    raise InputError(
        f"there is no library {name_or_folder!r}; "
        f"give one of {', '.join(shipped)}, or a folder that holds a {MANIFEST_NAME}"
    )


def _load(folder: Path, including: tuple[Path, ...], loaded: dict[Path, Library]) -> Library:
    if folder in loaded:
        return loaded[folder]
    path = folder / MANIFEST_NAME
    if folder in including or len(including) > _MAX_INCLUDE_DEPTH:
        raise InputError(f"{path}: it includes itself, or includes nest over {_MAX_INCLUDE_DEPTH} deep")
    manifest = read_manifest(path)
    symbols: dict[str, Symbol] = {}
    for name in manifest.include:
        try:
            included = _find(name, folder)
        except InputError as error:
            raise error.at(str(path)) from None
        for label, symbol in _load(included, (*including, folder), loaded).symbols.items():
            if symbols.setdefault(label, symbol) is not symbol and label not in manifest.symbols:
                raise InputError(f"{path}: two included libraries define {label!r}; define it here to choose")
    symbols |= {label: _read_symbol(folder, label, entry) for label, entry in manifest.symbols.items()}
    if not symbols:
        raise InputError(f"{path}: it lists no symbols")
    loaded[folder] = Library(folder.name, manifest.title or folder.name, symbols)
    return loaded[folder]


def _read_symbol(folder: Path, label: str, entry: SymbolEntry) -> Symbol:
    forms = [
        FormEntry(form, entry.terminals) if isinstance(form, str) else form
        for form in entry.forms or (f"{label}.svg",)
    ]
    return Symbol(
        label=label,
        title=entry.title or label.replace("_", " "),
        forms=tuple(read_strokes(folder / form.file.replace("\\", "/")) for form in forms),
        terminals=tuple(form.terminals for form in forms),
        turn=entry.turn,
        mirror=entry.mirror,
    )
