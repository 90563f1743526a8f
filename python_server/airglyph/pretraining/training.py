"""Contrastive training: drawings of one symbol are drawn together, and all else is pushed away."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from airglyph.pretraining.batches import VIEWS, batches
from airglyph.pretraining.network import Encoder
from airglyph.progress import track
from airglyph.recognizers.kernel_elm.poses import POSES, posed_maps
from airglyph_protocol.drawing import Drawing

_TEMPERATURE = 0.1
_EVEN_LENGTHS = 0.2  # without this, a few huge embeddings come to rule each batch's statistics
_WARM_UP_STEPS = 50
_ORDERS = [posed_maps(np.arange(POSES).reshape(-1, 1, 1), pose).ravel() for pose in range(POSES)]


def train(encoder: Encoder, characters: Iterable[Drawing], steps: int, seed: int) -> Iterator[float]:
    """Train in place, yielding each step's loss."""
    matrices = [layer.matrix for layer in encoder.layers]
    optimizers = [
        torch.optim.Muon(matrices, lr=0.015, weight_decay=0.03, momentum=0.9),
        torch.optim.Adam([p for p in encoder.parameters() if p.ndim == 1], lr=0.005),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / steps))
        for o in optimizers
    ]
    precision = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    source = batches(characters, np.random.default_rng(seed))
    for _ in track(range(steps), "Training the encoder"):
        pictures = torch.from_numpy(next(source)).flatten(0, 1).to(precision) / 255
        embeddings = encoder(pictures).float()
        loss = contrastive_loss(embeddings)
        encoder.zero_grad()
        torch.autograd.backward(loss + _EVEN_LENGTHS * embeddings.square().sum(1).log().var())
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        yield loss.item()


def contrastive_loss(embeddings: Tensor) -> Tensor:
    """For embeddings in runs of `VIEWS`. Every picture in every other pose is a negative too."""
    units = functional.normalize(embeddings, dim=1)
    posed = torch.cat([units.view(len(units), -1, POSES)[:, :, order].flatten(1) for order in _ORDERS])
    logits = units @ posed.T / _TEMPERATURE
    row, column = torch.arange(len(units))[:, None], torch.arange(len(posed))
    same = row // VIEWS == column // VIEWS
    negatives = logits.masked_fill(same | (row == column % len(units)), -torch.inf).logsumexp(1, keepdim=True)
    return functional.softplus(negatives - logits[same & (row != column)].view(len(units), -1)).mean()
