"""The index of an exported folder of images, with what file names cannot hold: exact labels and writers."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from airglyph_capture.device_names import is_device_name
from airglyph_capture.format_version import newer_format
from airglyph_capture.json_text import decode_json, encode_json
from airglyph_protocol.errors import InputError

INDEX_NAME = "airglyph-index.json"
FORMAT_VERSION = 1
MAX_INDEX_BYTES = 256 * 2**20

_LONGEST = 40
"""Characters of a name. At four bytes each, it fits every file system, and Windows' 260 for a path."""


class ImageRecord(msgspec.Struct, omit_defaults=True):
    writer: str | None = None
    fields: dict[str, Any] = {}


class Index(msgspec.Struct):
    """`labels` is by sub-folder and `images` by file name, so moving an image relabels it."""

    version: int = FORMAT_VERSION
    labels: dict[str, str] = {}
    images: dict[str, ImageRecord] = {}


def read_index(folder: Path) -> Index | None:
    """The folder's index, if it has one. Raises `InputError` if it is damaged or of a newer format."""
    path = folder / INDEX_NAME
    if not path.is_file():
        return None
    if path.stat().st_size > MAX_INDEX_BYTES:
        raise InputError(f"it is over the limit of {MAX_INDEX_BYTES:,} bytes", "too_large").at(str(path))
    try:
        document = decode_json(path.read_bytes())
        version = document.get("version") if isinstance(document, dict) else None
        if not isinstance(version, int) or version <= FORMAT_VERSION:
            return msgspec.convert(document, Index)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the index is damaged ({error})").at(str(path)) from None
    raise InputError(newer_format(version, FORMAT_VERSION)).at(str(path))


def write_index(index: Index, folder: Path) -> None:
    (folder / INDEX_NAME).write_bytes(encode_json(index))


def safe_name(text: str) -> str:
    """Letters, digits, `_` and `-` only, as a name that Windows, macOS and Linux all keep."""
    name = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", text))[:_LONGEST]
    return f"_{name}" if name.startswith("-") or is_device_name(name) else name


def folder_names(labels: Iterable[str]) -> dict[str, str]:
    """A safe name for each label, no two of which are one where case or Unicode form is ignored.

    A label that is safe already is its own name if it can be. Later ones gain `~2`, `~3` and so on.
    """
    names, uses = {}, dict[str, int]()
    for label in sorted(set(labels), key=lambda label: (safe_name(label) != label, label.swapcase(), label)):
        name = safe_name(label)
        key = unicodedata.normalize("NFKD", name.upper().casefold())
        uses[key] = uses.get(key, 0) + 1
        names[label] = name if uses[key] == 1 else f"{name}~{uses[key]}"
    return names
