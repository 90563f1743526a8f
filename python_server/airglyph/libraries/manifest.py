"""`library.toml`: what a library holds. docs/libraries.md describes the format."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from airglyph.libraries.files import read_limited
from airglyph_capture.format_version import newer_format
from airglyph_capture.toml_text import decode_toml
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_LABEL_LENGTH

MANIFEST_NAME = "library.toml"
FORMAT = 1
MAX_FORMS = 100

T = TypeVar("T")
Point: TypeAlias = tuple[float, float]


class FormEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """A form with terminals of its own, or a `variant`: one that is a clean symbol in its own right.

    `like` is the file of the variant that replaces this form, where the first form should not.
    """

    file: str
    terminals: tuple[Point, ...] | None = None
    variant: bool = False
    like: str | None = None


class SymbolEntry(Struct, frozen=True, forbid_unknown_fields=True):
    title: str | None = None
    forms: Annotated[tuple[str | FormEntry, ...], Meta(min_length=1, max_length=MAX_FORMS)] | None = None
    terminals: tuple[Point, ...] = ()
    turn: bool = False
    mirror: bool = False


class Manifest(Struct, frozen=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1)]
    title: str | None = None
    include: tuple[str, ...] = ()
    symbols: dict[str, SymbolEntry] = {}


def read_manifest(path: Path) -> Manifest:
    """Raises `InputError`, naming the file and the line or key at fault."""
    try:
        return _validate(decode_toml(read_limited(path).decode("utf-8-sig")))
    except InputError as error:
        raise error.at(str(path)) from None
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text; save it as UTF-8").at(str(path)) from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"it is not valid TOML: {error}").at(str(path)) from None


def check_label(label: str) -> None:
    """Raises `InputError` for text that cannot be a label."""
    if not (label.strip() and label.isprintable() and len(label) <= MAX_LABEL_LENGTH):
        raise InputError(f"a label must be 1 to {MAX_LABEL_LENGTH} printable characters: {label[:40]!r}")


def _validate(table: dict[str, Any]) -> Manifest:
    version = table.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(newer_format(version, FORMAT))
    # Symbols are checked one by one, because msgspec's message leaves out a mapping's key.
    for label, entry in _convert(table.get("symbols", {}), dict[str, Any], "symbols").items():
        check_label(label)
        _convert(entry, SymbolEntry, f"symbol {label!r}")
    return _convert(table, Manifest, "")


def _convert(value: Any, kind: type[T], place: str) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(str(error)).at(place) from None
