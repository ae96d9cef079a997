"""Trains the demo models on MNIST and writes them to web/models."""

import argparse
import math
import os
from dataclasses import dataclass
from pathlib import Path

# Read when numpy loads. One thread fixes the order of sums, so a run can be repeated exactly.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import onnx

from digits import Digits, Distorter, read_training_set
from network import Network

SEED = 1
BATCH = 128
VALIDATION_IMAGES = 10_000
MODELS = Path(__file__).resolve().parents[2] / "web" / "models"


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...]
    epochs: int
    learning_rate: float
    # Besides generalizing better, small weights give small proved bounds, which leaves more of
    # the plaintext modulus for precision.
    weight_decay: float
    distortion: float


RECIPES = {
    "lola": Recipe(hidden=(100,), epochs=30, learning_rate=0.004, weight_decay=0.1, distortion=1),
    "lola-small": Recipe(
        hidden=(), epochs=15, learning_rate=0.01, weight_decay=0.03, distortion=0.5
    ),
}


def train(recipe: Recipe, digits: Digits) -> Network:
    """AdamW, with one epoch of warm-up and a cosine decay of the learning rate."""
    random = np.random.default_rng(SEED)
    network = Network(recipe.hidden, random)
    distort = Distorter(recipe.distortion, random)
    parameters = network.weights + network.biases
    means = [np.zeros_like(parameter) for parameter in parameters]
    squares = [np.zeros_like(parameter) for parameter in parameters]
    batches = len(digits) // BATCH
    steps = recipe.epochs * batches

    for epoch in range(recipe.epochs):
        order = random.permutation(len(digits))[: batches * BATCH].reshape(batches, BATCH)
        for step, chosen in enumerate(order, start=epoch * batches + 1):
            batch = digits[chosen]
            gradients = network.gradients(distort(batch.images), batch.labels)
            schedule = min(1, step / batches) * (1 + math.cos(math.pi * step / steps)) / 2
            rate = recipe.learning_rate * schedule
            unbias = math.sqrt(1 - 0.99**step) / (1 - 0.9**step)
            for weight in network.weights:
                weight *= 1 - rate * recipe.weight_decay
            for parameter, gradient, mean, square in zip(
                parameters, gradients, means, squares, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (np.square(gradient) - square)
                parameter -= rate * unbias * mean / (np.sqrt(square) + 1e-8)
    return network


def accuracy(network: Network, digits: Digits) -> float:
    chunks = np.array_split(digits.images, 20)
    classes = np.concatenate([network.classify(chunk) for chunk in chunks])
    return float(np.mean(classes == digits.labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=RECIPES, help="train only this one")
    parser.add_argument(
        "--validate",
        action="store_true",
        help=f"hold out the last {VALIDATION_IMAGES:,} training images, score them, write nothing",
    )
    arguments = parser.parse_args()
    digits = read_training_set()

    for name in [arguments.model] if arguments.model else RECIPES:
        if arguments.validate:
            network = train(RECIPES[name], digits[:-VALIDATION_IMAGES])
            score = accuracy(network, digits[-VALIDATION_IMAGES:])
            print(f"{name}: {score:.2%} of the held-out images", flush=True)
        else:
            network = train(RECIPES[name], digits)
            onnx.save(network.to_onnx(name), MODELS / f"{name}.onnx")
            print(f"{name}: {accuracy(network, digits):.2%} of the training images", flush=True)


if __name__ == "__main__":
    main()
