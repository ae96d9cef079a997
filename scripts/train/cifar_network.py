"""The CIFAR-10 network of MiniONN (Liu, Juuti, Lu, Asokan), which Gazelle and ENSEI also run."""

from dataclasses import dataclass

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from cifar_images import COLOURS, SIDE
from classifier import classifier_model

CLASSES = 10
FEATURES = 16 * (SIDE // 4) ** 2
# Added to the windows' variances. Full whitening amplifies faint differences between neighbouring
# pixels, with large weights that cancel, and those don't survive rounding to a few bits.
WHITENING_FLOOR = 0.003
EPSILON = 1e-5
# A square starts as (1 + x/8)^2, which is nearly linear. Seven plain squares in a row diverge.
SQUARE_GAIN = 0.125


@dataclass(frozen=True)
class Variant:
    # Each layer's exported weights are plus or minus one number.
    binary: bool
    # Squares take the place of ReLU.
    square: bool


def _whitening(inputs: Tensor) -> Tensor:
    """The symmetric matrix that decorrelates the 27 values of the inputs' 3x3 windows."""
    windows = functional.unfold(inputs, 3, padding=1).transpose(0, 1).flatten(1)
    variances, axes = torch.linalg.eigh(windows.double().cov())
    return (axes * (variances + WHITENING_FLOOR).rsqrt() @ axes.T).float()


def _binarize(weight: Tensor) -> Tensor:
    """Signs times one magnitude. The gradient passes straight through, as in BinaryConnect."""
    signs = torch.where(weight < 0, -1.0, 1.0) * weight.detach().abs().mean()
    return signs + (weight - weight.detach())


class Block(nn.Module):
    """A convolution that keeps the size, batch normalization, an activation and perhaps a pool."""

    def __init__(
        self,
        variant: Variant,
        shape: tuple[int, int, int],
        pool: bool = False,
        whitening: Tensor | None = None,
    ) -> None:
        super().__init__()
        sources, channels, side = shape
        self.variant, self.pool, self.whitening = variant, pool, whitening
        self.padding = side // 2
        self.weight = nn.Parameter(torch.empty(channels, sources, side, side))
        if channels == sources and not variant.binary:
            nn.init.dirac_(self.weight)
        else:
            nn.init.orthogonal_(self.weight)
        self.gain = SQUARE_GAIN if variant.square else 1.0
        self.bias = nn.Parameter(torch.full((channels,), float(variant.square)))
        self.register_buffer("mean", torch.zeros(channels))
        self.register_buffer("variance", torch.ones(channels))

    def kernel(self) -> Tensor:
        if self.variant.binary:
            return _binarize(self.weight)
        if self.whitening is None:
            return self.weight
        return (self.weight.flatten(1) @ self.whitening).view_as(self.weight)

    def _normalize(self, maps: Tensor) -> Tensor:
        if not (self.variant.binary and self.training):
            gain = torch.full_like(self.bias, self.gain)
            return functional.batch_norm(
                maps, self.mean, self.variance, gain, self.bias, self.training, eps=EPSILON
            )
        # The channels share one variance, so that folding it in leaves the weights binary.
        mean = maps.mean((0, 2, 3))
        centred = maps - mean.view(-1, 1, 1)
        variance = centred.square().mean()
        self.mean.lerp_(mean.detach(), 0.1)
        self.variance.lerp_(variance.detach(), 0.1)
        return centred * self.gain * (variance + EPSILON).rsqrt() + self.bias.view(-1, 1, 1)

    def forward(self, maps: Tensor) -> Tensor:
        maps = self._normalize(functional.conv2d(maps, self.kernel(), padding=self.padding))
        maps = maps.square() if self.variant.square else maps.relu_()
        return functional.avg_pool2d(maps, 2) if self.pool else maps

    def folded(self) -> tuple[Tensor, Tensor]:
        """The weights and biases of one convolution that also normalizes."""
        scale = self.gain * (self.variance + EPSILON).rsqrt()
        return self.kernel() * scale.view(-1, 1, 1, 1), self.bias - self.mean * scale


class Network(nn.Module):
    """Takes pixels in [0, 1] uncentred: a subtracted mean wouldn't fold through zero padding."""

    def __init__(self, variant: Variant, samples: Tensor) -> None:
        super().__init__()
        self.variant = variant
        self.blocks = nn.Sequential(
            Block(variant, (COLOURS, 64, 3), whitening=_whitening(samples)),
            Block(variant, (64, 64, 3), pool=True),
            Block(variant, (64, 64, 3)),
            Block(variant, (64, 64, 3), pool=True),
            Block(variant, (64, 64, 3)),
            Block(variant, (64, 64, 1)),
            Block(variant, (64, 16, 1)),
        )
        self.dense = nn.Linear(FEATURES, CLASSES)

    def dense_weight(self) -> Tensor:
        return _binarize(self.dense.weight) if self.variant.binary else self.dense.weight

    def forward(self, inputs: Tensor) -> Tensor:
        features = self.blocks(inputs).flatten(1)
        return functional.linear(features, self.dense_weight(), self.dense.bias)

    def to_onnx(self) -> onnx.ModelProto:
        nodes, constants = [], []

        def add(operator: str, name: str, parameters: tuple[Tensor, ...] = (), **attributes):
            source = nodes[-1].output[0] if nodes else "image"
            inputs = [source, source] if operator == "Mul" else [source]
            for role, values in zip(("weight", "bias"), parameters, strict=False):
                inputs.append(f"{name}.{role}")
                constants.append(numpy_helper.from_array(values.detach().numpy(), inputs[-1]))
            output = "logits" if operator == "Gemm" else name
            nodes.append(helper.make_node(operator, inputs, [output], name, **attributes))

        pools = 0
        for layer, block in enumerate(self.blocks, start=1):
            window = {"kernel_shape": block.weight.shape[2:], "pads": [block.padding] * 4}
            add("Conv", f"conv{layer}", block.folded(), **window)
            if self.variant.square:
                add("Mul", f"square{layer}")
            else:
                add("Relu", f"relu{layer}")
            if block.pool:
                pools += 1
                add("AveragePool", f"pool{pools}", kernel_shape=[2, 2], strides=[2, 2])
        add("Flatten", "flatten")
        add("Gemm", "dense", (self.dense_weight(), self.dense.bias), transB=1)

        return classifier_model(
            "cifar",
            nodes,
            constants,
            ([1, COLOURS, SIDE, SIDE], [1, CLASSES]),
            "Classifies an RGB image, with pixels in [0, 1], as an airplane, "
            "automobile, bird, cat, deer, dog, frog, horse, ship or truck. "
            "Trained on CIFAR-10 (Alex Krizhevsky, Vinod Nair, Geoffrey Hinton).",
        )
