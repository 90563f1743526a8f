"""The whole way from handwritten characters to an encoder file."""

from collections import deque
from collections.abc import Iterable

import numpy as np
import torch

from airglyph.pretraining.batches import family
from airglyph.pretraining.export import export
from airglyph.pretraining.network import Encoder
from airglyph.pretraining.training import train
from airglyph_protocol.drawing import Drawing

_PROJECTION_FAMILIES = 750


def pretrain(characters: Iterable[Drawing], steps: int, seed: int) -> bytes:
    """Train on made-up symbols and on `characters`, and return the ONNX file."""
    torch.manual_seed(seed)
    encoder = Encoder()
    deque(train(encoder, characters, steps, seed), maxlen=0)
    rng = np.random.default_rng(seed + 1)
    return export(encoder, np.concatenate([family(rng)[:, 0] for _ in range(_PROJECTION_FAMILIES)]))
