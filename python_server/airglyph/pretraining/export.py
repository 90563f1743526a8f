"""From a trained network to the ONNX file that ships.

The embedding alone forgets detail that made-up symbols never needed. So two earlier feature maps join
it, and all three are reduced together to their principal components.
"""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from onnxruntime import quantization

from airglyph.ink.cloud import SIDE
from airglyph.pretraining.network import Encoder
from airglyph.recognizers.kernel_elm.poses import POSES, posed_maps

FILTERS = 32
"""The features are this many filters, each in `POSES` poses."""

# By layer: the side of its maps after pooling, and its share of the squared length of the features.
_TAPS = {3: (4, 0.42), 4: (4, 0.33), 6: (1, 0.25)}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, values: Any) -> str:
        self.constants.append(
            numpy_helper.from_array(np.asarray(values, np.float32), f"c{len(self.constants)}")
        )
        return self.constants[-1].name

    def model(self, output: str) -> ModelProto:
        pictures = helper.make_tensor_value_info("pictures", TensorProto.UINT8, ["n", 1, SIDE, SIDE])
        features = helper.make_tensor_value_info(output, TensorProto.FLOAT, ["n", None])
        graph = helper.make_graph(self.nodes, "airglyph-encoder", [pictures], [features], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def export(encoder: Encoder, pictures: NDArray[np.uint8]) -> bytes:
    """The ONNX model. `pictures`, of shape (n, SIDE, SIDE), give the principal components."""
    graph, taps, shapes = _Graph(), [], []
    maps, side = (
        graph.add("Div", graph.add("Cast", "pictures", to=TensorProto.FLOAT), graph.constant(255)),
        SIDE,
    )
    for number, layer in enumerate(encoder.layers):
        weights, bias = (tensor.numpy() for tensor in layer.folded())
        side = (side + 2 * layer.padding - weights.shape[-1]) // layer.stride + 1
        if side > 1:
            geometry = {"strides": [layer.stride] * 2, "pads": [layer.padding] * 4}
            maps = graph.add("Conv", maps, graph.constant(weights), graph.constant(bias), **geometry)
            maps = graph.add("Relu", maps)
        else:
            matrix = graph.constant(weights.reshape(len(bias), -1))
            maps = graph.add("Gemm", graph.add("Flatten", maps), matrix, graph.constant(bias), transB=1)
        if number in _TAPS:
            pooled, share = _TAPS[number]
            window = [side // pooled] * 2
            tap = (
                graph.add("Sqrt", graph.add("AveragePool", maps, kernel_shape=window, strides=window))
                if side > 1
                else maps
            )
            unit = graph.add("LpNormalization", graph.add("Flatten", tap))
            taps.append(graph.add("Mul", unit, graph.constant(share**0.5)))
            shapes.append((len(bias) // POSES, POSES, pooled, pooled))
    joined = graph.add("Concat", *taps, axis=1)
    session = onnxruntime.InferenceSession(graph.model(joined).SerializeToString())
    batches = np.array_split(pictures[:, np.newaxis], len(pictures) // 64 + 1)
    samples = np.concatenate([session.run(None, {"pictures": batch})[0] for batch in batches])
    axes, mean = _principal_axes(samples, _orders(shapes))
    features = graph.add("Gemm", joined, graph.constant(axes), graph.constant(-axes @ mean), transB=1)
    return _quantised(graph.model(features), batches[:16])


def _quantised(model: ModelProto, batches: Sequence[NDArray[np.uint8]]) -> bytes:
    """The model in 8-bit integers, which runs twice as fast. Copies of a filter are rounded alike."""
    inputs = ({"pictures": batch} for batch in batches)
    with TemporaryDirectory() as folder:
        quantization.quantize_static(
            model,
            path := Path(folder, "encoder.onnx"),
            SimpleNamespace(get_next=lambda: next(inputs, None)),
            quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Gemm"],
            per_channel=True,
            reduce_range=True,  # processors without VNNI would overflow on weights of 8 full bits
            activation_type=quantization.QuantType.QUInt8,
        )
        return path.read_bytes()


def _orders(shapes: Sequence[tuple[int, ...]]) -> NDArray[np.intp]:
    """For each pose, the order that it puts the joined maps in."""
    sizes = np.cumsum([np.prod(shape) for shape in shapes])
    blocks = [
        block.reshape(shape)
        for block, shape in zip(np.split(np.arange(sizes[-1]), sizes), shapes, strict=False)
    ]
    return np.array([np.concatenate([posed_maps(b, pose).ravel() for b in blocks]) for pose in range(POSES)])


def _principal_axes(samples: NDArray[Any], orders: NDArray[np.intp]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Orthonormal axes that span the leading components of the samples in all poses, and their mean.

    The axes are `FILTERS` vectors in each pose. Subspace iteration keeps that form, because it
    orthonormalises symmetrically; so a pose still only rearranges the features.
    """
    mean = samples.mean(axis=0)[orders].mean(axis=0)
    scatter = (samples - mean).T @ (samples - mean)
    scatter = np.asarray(sum(scatter[np.ix_(order, order)] for order in orders), np.float64)
    filters = np.random.default_rng(0).standard_normal((FILTERS, len(mean)))
    for _ in range(20):
        axes = (filters @ scatter)[:, orders].reshape(-1, len(mean))
        values, vectors = np.linalg.eigh(axes @ axes.T)
        filters = ((vectors / np.sqrt(values)) @ vectors.T)[::POSES] @ axes
    return filters[:, orders].reshape(-1, len(mean)), mean
