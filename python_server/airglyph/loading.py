"""The recogniser that a model file, or a library and a method, stands for."""

from pathlib import Path
from typing import TYPE_CHECKING

from airglyph.recognizers.methods import Method
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

DEFAULT_LIBRARY = "technical"


def load_recognizer(model: Path | None, library: str | None, method: Method) -> "Recognizer":
    """Load `model`, or else fit `method` to `library` (from the cache after the first time)."""
    if model is None:
        from airglyph.libraries.fitting import fit_library
        from airglyph.libraries.library import load_library

        return fit_library(load_library(library or DEFAULT_LIBRARY), method)
    if library is not None:
        raise InputError("give --model or --library, not both")
    if method != Method():
        raise InputError(
            "a model file is already fitted, so it takes no method options; give them to `train`"
        )
    from airglyph.recognizers.model_file import load_model

    return load_model(model)
