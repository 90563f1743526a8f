"""The encoder as PyTorch trains it: a convolutional network that treats all eight poses alike.

Each filter comes in every pose (Cohen and Welling's group convolution), so the features of a turned or
mirrored picture are those of the picture itself, rearranged. One pass then answers for all eight.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from airglyph.recognizers.kernel_elm.poses import POSES, posed, posed_maps

# Filters (each in eight poses), kernel, stride and padding. The maps are 29, 15, 8, 8, 4, 4 and 1 wide.
LAYERS = (
    (4, 5, 2, 2),
    (8, 3, 2, 1),
    (16, 3, 2, 1),
    (16, 3, 1, 1),
    (24, 2, 2, 0),
    (24, 3, 1, 1),
    (32, 4, 1, 0),
)


class PosedConvolution(nn.Module):
    """A convolution and batch normalisation whose channels are filters, each in `POSES` poses."""

    shared: Tensor
    mean: Tensor
    variance: Tensor

    def __init__(self, inputs: int, filters: int, kernel: int, stride: int, padding: int) -> None:
        """`inputs` counts the filters of the layer before, and is 0 for the picture."""
        super().__init__()
        self.stride, self.padding = stride, padding
        shape = (filters, inputs, POSES, kernel, kernel) if inputs else (filters, 1, kernel, kernel)
        numbers, pose = np.arange(np.prod(shape)).reshape(shape), posed_maps if inputs else posed
        shared = np.stack([pose(numbers, p) for p in range(POSES)], axis=1)
        self.register_buffer("shared", torch.from_numpy(shared.reshape(filters * POSES, -1, kernel, kernel)))
        self.register_buffer("mean", torch.zeros(filters * POSES))
        self.register_buffer("variance", torch.ones(filters * POSES))
        # The whole matrix is the parameter, since that is what Muon should orthogonalise.
        start = torch.randn(numbers.size)[self.shared].flatten(1)
        self.matrix = nn.Parameter(start / max(start.shape) ** 0.5)
        self.gain, self.bias = nn.Parameter(torch.ones(filters)), nn.Parameter(torch.zeros(filters))

    def weights(self) -> Tensor:
        """The kernels, with the copies of each weight made exactly equal."""
        places = self.shared.flatten()
        sums = torch.zeros(len(places) // POSES).index_add(0, places, self.matrix.flatten())
        return (sums / POSES).index_select(0, places).view(self.shared.shape)

    def forward(self, maps: Tensor) -> Tensor:
        weights = self.weights().to(maps.dtype, memory_format=torch.channels_last)
        if maps.shape[1:] == weights.shape[1:]:  # the last layer, which is far quicker as a matrix product
            maps = functional.linear(maps.flatten(1), weights.flatten(1))[:, :, None, None]
        else:
            maps = functional.conv2d(maps, weights, None, self.stride, self.padding)
        maps = maps.contiguous(memory_format=torch.channels_last)
        gain, bias = self.gain.repeat_interleave(POSES), self.bias.repeat_interleave(POSES)
        return functional.batch_norm(maps, self.mean, self.variance, gain, bias, self.training, 0.02)

    @torch.no_grad()
    def folded(self) -> tuple[Tensor, Tensor]:
        """Weights and bias of a plain convolution that does the same, with statistics pooled over poses."""
        scale = self.gain / (self.variance.view(-1, POSES).mean(1) + 1e-5).sqrt()
        bias = self.bias - scale * self.mean.view(-1, POSES).mean(1)
        return self.weights() * scale.repeat_interleave(POSES).view(-1, 1, 1, 1), bias.repeat_interleave(
            POSES
        )


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        inputs = [0, *(layer[0] for layer in LAYERS)]
        self.layers = [PosedConvolution(count, *layer) for count, layer in zip(inputs, LAYERS, strict=False)]
        self.registered = nn.ModuleList(self.layers)

    def forward(self, pictures: Tensor) -> Tensor:
        """Embeddings of shape (pictures, filters * POSES), from pictures of 0 to 1."""
        maps = pictures.unsqueeze(3).permute(0, 3, 1, 2)
        for layer in self.layers[:-1]:
            maps = functional.relu(layer(maps), inplace=True)
        embeddings: Tensor = self.layers[-1](maps).flatten(1)
        return embeddings
