"""Each retrieval method's descriptions of the collection that it last searched, kept between runs.

They can be made again, so a cache that is broken or cannot be written costs only time.
"""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from airglyph.libraries.cache import cache_folder
from airglyph.recognizers.retrieval.retriever import Retriever
from airglyph_capture.atomic import write_atomically
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_SHAPES_DESCRIPTIONS = ("ink/*.py", "recognizers/retrieval/*.py", "recognizers/kernel_elm/*.*")


def kept_descriptions(retriever: Retriever, drawings: Sequence[Drawing]) -> NDArray[Any]:
    """`retriever.describe(drawings)`; from the cache if the ink, the settings and the code are the same."""
    path, key = cache_folder() / f"similar-{type(retriever).__name__}.npz", _digest(retriever, drawings)
    with suppress(OSError, ValueError, KeyError, EOFError, RuntimeError, BadZipFile), path.open("rb") as kept:
        return np.asarray(np.load(kept)[key])
    descriptions = retriever.describe(drawings)
    with suppress(OSError, InputError), write_atomically(path) as file:
        np.savez(file, allow_pickle=False, **{key: descriptions})
    return descriptions


def _digest(retriever: Retriever, drawings: Sequence[Drawing]) -> str:
    digest = hashlib.sha256(repr(retriever.get_params()).encode())
    for module in sorted(file for pattern in _SHAPES_DESCRIPTIONS for file in _PACKAGE.glob(pattern)):
        digest.update(module.read_bytes())
    for drawing in drawings:
        parts = [drawing.image or b"", *(stroke[:, :2].tobytes() for stroke in drawing.strokes)]
        digest.update(b"".join([repr([*map(len, parts)]).encode(), *parts]))
    return digest.hexdigest()
