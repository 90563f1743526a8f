"""Model files: a ZIP archive of `model.json` and the NumPy arrays that it names.

Every weight is stored, the random ones too, so answers never depend on NumPy's random streams.
Nothing is pickled: only the classes listed here and in the table of methods can come out of a file.
"""

import json
from contextlib import suppress
from dataclasses import fields
from os import PathLike
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from airglyph.recognizers.methods import MethodName, load_class
from airglyph.recognizers.model_checks import check_fields, rehearse
from airglyph.recognizers.recognizer import Recognizer
from airglyph_capture.atomic import write_atomically
from airglyph_capture.format_version import newer_format
from airglyph_capture.npz_archive import check_characters
from airglyph_protocol.errors import InputError

FORMAT = "airglyph-model"
VERSION = 1

# These names, and the parameters and learned attributes of each kind, are part of the format.
_KINDS = {
    **{str(name): name.recipe.estimator for name in MethodName},
    **{kind: place for name in MethodName for kind, place in name.recipe.parts.items()},
    "symbol": "clean_symbol:CleanSymbol",
    "early": "early.estimator:EarlyRecognizer",
    "early-exemplars": "early.exemplars:Exemplars",
    "early-network": "early.network:Network",
    "early-rivals": "early.rivals:Rivals",
    "early-segment": "early.segments:SegmentClassifier",
    "early-segments": "early.segments:Segments",
    "early-stopping": "early.stopping:Stopping",
}
_NAMES = {f"{__package__}.{place}": name for name, place in _KINDS.items()}
_DAMAGE = (
    BadZipFile,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    EOFError,
    RuntimeError,
    MemoryError,
    OSError,
    ArithmeticError,
    SyntaxError,  # this and the next come from the header of an array
    TokenError,
)


def save_model(recognizer: Recognizer, path: str | PathLike[str]) -> None:
    """Write a fitted recogniser. `path` holds either its old content or the whole model."""
    check_is_fitted(recognizer)
    with write_atomically(Path(path)) as file, ZipFile(file, "w") as archive:
        contents = {"format": FORMAT, "version": VERSION, "model": _store(recognizer, archive)}
        archive.writestr(ZipInfo("model.json"), json.dumps(contents, indent=1))


def check_replaceable(path: Path) -> None:
    """Raise `InputError` if saving to `path` would destroy something but a model that is not newer."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return
    if not _is_model(path):
        raise InputError(f"{path} exists and is not a model; choose another name, or delete it first")
    with ZipFile(path) as archive:
        try:
            _contents(archive)
        except InputError as error:
            raise error.at(str(path)) from None
        except _DAMAGE:
            pass  # a damaged model is what training again mends


def load_model(path: str | PathLike[str]) -> Recognizer:
    """Read what `save_model` wrote. Raises `InputError` for a missing, damaged or newer file."""
    if not Path(path).is_file():
        raise InputError(f"{path}: there is no such model file; `airglyph train` makes one")
    with Path(path).open("rb") as file:
        try:
            with ZipFile(file) as archive:
                return _read(archive)
        except InputError as error:
            raise error.at(str(path)) from None
        except _DAMAGE as error:
            raise InputError(f"{path}: not an Airglyph model, or a damaged one ({error})") from None


def _is_model(path: Path) -> bool:
    with suppress(*_DAMAGE), ZipFile(path) as archive:
        return "model.json" in archive.namelist()
    return False


def _contents(archive: ZipFile) -> Any:
    if any(entry.compress_type != ZIP_STORED for entry in archive.infolist()):
        raise ValueError("its entries are compressed")  # so memory is bounded by the size of the file
    contents = json.loads(archive.read("model.json"))
    if contents["format"] != FORMAT:
        raise ValueError("model.json is of another format")
    if contents["version"] > VERSION:
        raise InputError(newer_format(contents["version"], VERSION))
    return contents


def _read(archive: ZipFile) -> Recognizer:
    recognizer: Recognizer = _restore(_contents(archive)["model"], archive)
    rehearse(recognizer)
    return recognizer


def _store(value: Any, archive: ZipFile) -> Any:
    """`value` as JSON, with its arrays moved into `archive`."""
    if isinstance(value, np.ndarray):
        name = f"{len(archive.infolist())}.npy"
        with archive.open(ZipInfo(name), "w", force_zip64=True) as entry:
            np.save(entry, np.array(value.tolist()) if value.dtype == object else value, allow_pickle=False)
        return {"array": name}
    if isinstance(value, list | tuple):
        return [_store(item, archive) for item in value]
    if kind := _NAMES.get(place := f"{type(value).__module__}:{type(value).__name__}"):
        names = (
            value.get_params(deep=False)
            if isinstance(value, BaseEstimator)
            else [f.name for f in fields(value)]
        )
        return {
            "kind": kind,
            "parameters": {name: _store(getattr(value, name), archive) for name in names},
            "learned": {
                name: _store(item, archive) for name, item in vars(value).items() if _is_learned(name)
            },
        }
    if isinstance(value, np.random.RandomState):
        return None
    plain = value.item() if isinstance(value, np.generic) else value
    if not isinstance(plain, str | int | float | None):
        raise TypeError(f"a model file cannot hold a {place}; name its class in a Recipe, in methods.py")
    return plain


def _restore(value: Any, archive: ZipFile) -> Any:
    if isinstance(value, list):
        return tuple(_restore(item, archive) for item in value)
    if not isinstance(value, dict):
        return value
    if "array" in value:
        with archive.open(value["array"]) as entry:
            array = np.lib.format.read_array(entry, allow_pickle=False)
        check_characters(array, value["array"])
        return array
    restored = load_class(_KINDS[value["kind"]])(
        **{name: _restore(item, archive) for name, item in value["parameters"].items()}
    )
    check_fields(restored)
    for name, item in value["learned"].items():
        if _is_learned(name):
            setattr(restored, name, _restore(item, archive))
    return restored


def _is_learned(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
