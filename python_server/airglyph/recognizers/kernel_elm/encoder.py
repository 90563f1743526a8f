"""The pretrained network that turns a picture of ink into features of its shape."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from airglyph.recognizers.kernel_elm.poses import POSES, posed_maps
from airglyph.recognizers.ridge import Matrix

SHIPPED = Path(__file__).with_name("encoder.onnx")
SIZE = 256
"""The features are 32 filters, each in `POSES` poses."""

BATCH = 16
"""Pictures that are best encoded in one call."""

_ORDERS = np.array([posed_maps(np.arange(SIZE).reshape(-1, POSES, 1, 1), p).ravel() for p in range(POSES)])


@dataclass(frozen=True, eq=False)
class Encoder:
    """The bytes of an ONNX file. A model keeps its own copy, so that a later encoder cannot change it."""

    onnx: NDArray[np.uint8]

    def __call__(self, pictures: NDArray[np.uint8]) -> Matrix:
        """Unit vectors of shape (n, SIZE) for pictures of shape (n, side, side). Any thread may call it."""
        try:
            features: Matrix = self._session.run(None, {"pictures": pictures[:, np.newaxis]})[0]
        except Exception as error:
            raise ValueError(f"the encoder cannot be run: {error}") from error  # its errors share no base
        features /= np.sqrt(np.vecdot(features, features))[:, np.newaxis]
        return features

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.onnx,)  # a session cannot be copied

    @cached_property
    def _session(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one picture is too small to share; batches run side by side
        options.enable_cpu_mem_arena = False
        return onnxruntime.InferenceSession(self.onnx.tobytes(), options, ["CPUExecutionProvider"])


@cache
def shipped_encoder() -> Encoder:
    return Encoder(np.fromfile(SHIPPED, np.uint8))


def in_poses(shapes: NDArray[Any], poses: int = POSES) -> NDArray[Any]:
    """The features that each picture has in the first `poses` poses, of shape (n, poses, SIZE)."""
    return shapes.take(_ORDERS[:poses], axis=1)
