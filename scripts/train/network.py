"""The networks of "Low Latency Privacy Preserving Inference" (Brutzkus, Gilad-Bachrach, Elisha)."""

from itertools import pairwise

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from classifier import classifier_model
from digits import SIDE, Floats

CHANNELS = 5
KERNEL = 5
STRIDE = 2
PADDING = 1
POSITIONS = ((SIDE + 2 * PADDING - KERNEL) // STRIDE + 1) ** 2
CLASSES = 10


def _windows(images: Floats) -> Floats:
    """What the kernel sees: images x taps x positions."""
    margin = (PADDING, PADDING)
    padded = np.pad(images.reshape(-1, SIDE, SIDE), ((0, 0), margin, margin))
    views = sliding_window_view(padded, (KERNEL, KERNEL), axis=(1, 2))[:, ::STRIDE, ::STRIDE]
    return views.transpose(0, 3, 4, 1, 2).reshape(-1, KERNEL * KERNEL, POSITIONS)


class Network:
    """One convolution and then dense layers, with a square between any two."""

    def __init__(self, hidden: tuple[int, ...], random: np.random.Generator) -> None:
        widths = (CHANNELS * POSITIONS, *hidden, CLASSES)
        shapes = [(CHANNELS, KERNEL * KERNEL)] + [(rows, cols) for cols, rows in pairwise(widths)]
        self.weights = [
            random.normal(0, columns**-0.5, (rows, columns)).astype(np.float32)
            for rows, columns in shapes
        ]
        self.biases = [np.zeros(rows, np.float32) for rows, _ in shapes]

    def _forward(self, windows: Floats) -> list[Floats]:
        """Each layer's output, before its square."""
        maps = self.weights[0] @ windows + self.biases[0][:, None]
        outputs = [maps.reshape(len(windows), -1)]
        for weight, bias in zip(self.weights[1:], self.biases[1:], strict=True):
            outputs.append(np.square(outputs[-1]) @ weight.T + bias)
        return outputs

    def classify(self, images: Floats) -> NDArray[np.int64]:
        return self._forward(_windows(images))[-1].argmax(axis=1)

    def gradients(self, images: Floats, labels: NDArray[np.uint8]) -> list[Floats]:
        """Of the mean cross-entropy, for the weights and then for the biases."""
        windows = _windows(images)
        outputs = self._forward(windows)
        slope = np.exp(outputs[-1] - outputs[-1].max(axis=1, keepdims=True))
        slope /= slope.sum(axis=1, keepdims=True)
        slope[np.arange(len(labels)), labels] -= 1
        slope /= len(labels)
        # Confident images leave subnormal numbers here, which slow the products many times over.
        slope[abs(slope) < 1e-12] = 0

        of_weights, of_biases = [], []
        for weight, source in zip(self.weights[:0:-1], outputs[-2::-1], strict=True):
            of_weights.append(slope.T @ np.square(source))
            of_biases.append(slope.sum(axis=0))
            slope = 2 * source * (slope @ weight)
        slope = slope.reshape(-1, CHANNELS, POSITIONS)
        of_weights.append((slope @ windows.transpose(0, 2, 1)).sum(axis=0))
        of_biases.append(slope.sum(axis=(0, 2)))
        return of_weights[::-1] + of_biases[::-1]

    def to_onnx(self, name: str) -> onnx.ModelProto:
        kernel = self.weights[0].reshape(CHANNELS, 1, KERNEL, KERNEL)
        constants = [
            numpy_helper.from_array(kernel, "conv.weight"),
            numpy_helper.from_array(self.biases[0], "conv.bias"),
        ]
        nodes = [
            helper.make_node(
                "Conv",
                ["image", "conv.weight", "conv.bias"],
                ["conv"],
                "conv",
                kernel_shape=[KERNEL] * 2,
                strides=[STRIDE] * 2,
                pads=[PADDING] * 4,
            ),
            helper.make_node("Flatten", ["conv"], ["flatten"], "flatten"),
        ]
        source = "flatten"
        for layer in range(1, len(self.weights)):
            square, dense = f"square{layer}", f"dense{layer}"
            weight, bias = f"{dense}.weight", f"{dense}.bias"
            output = "logits" if layer == len(self.weights) - 1 else dense
            constants += [
                numpy_helper.from_array(self.weights[layer], weight),
                numpy_helper.from_array(self.biases[layer], bias),
            ]
            nodes += [
                helper.make_node("Mul", [source, source], [square], square),
                helper.make_node("Gemm", [square, weight, bias], [output], dense, transB=1),
            ]
            source = output
        return classifier_model(
            name,
            nodes,
            constants,
            ([1, 1, SIDE, SIDE], [1, CLASSES]),
            "Classifies a light digit on a dark ground, with pixels in [0, 1]. "
            "Trained on MNIST (Yann LeCun, Corinna Cortes, Christopher Burges).",
        )
