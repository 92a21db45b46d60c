"""Seeded synthetic data, which fit the blank canvas's span of about -3 to 3."""

import numpy as np

from svmgui.runtime.arrays import Floats, Ints

PATTERNS = ("blobs", "moons", "rings", "spirals", "checkerboard")
_GOLDEN_ANGLE = 2.39996


def generate(pattern: str, size: int, classes: int, noise: float, seed: int) -> tuple[Floats, Ints]:
    """`size` points, shared evenly among the classes. `noise` is a standard deviation."""
    random = np.random.default_rng(seed)
    labels = np.arange(size) * classes // size
    along = random.random(size)
    turn = 2 * np.pi * labels / classes
    match pattern:
        case "blobs":  # on a circle, or when there are many, spread like a sunflower's seeds
            few = classes <= 6
            radius = 1.7 if few else 2.7 * np.sqrt((labels + 0.5) / classes)
            points = radius * np.exp(1j * (0.75 * np.pi - turn if few else _GOLDEN_ANGLE * labels))
        case "moons":
            flip = 1 - 2 * (labels % 2)
            radius = 5 / (classes + 1)
            centre = labels - (classes - 1) / 2 - 0.25j * flip
            points = radius * (centre + np.exp(1j * np.pi * along * flip))
        case "rings":
            points = 2.5 * (labels + 0.5) / (classes - 0.5) * np.exp(2j * np.pi * along)
        case "spirals":
            reach = np.sqrt(0.015 + along)
            points = 2.6 * reach * np.exp(1j * (turn + 6 * np.pi * reach / classes))
        case "checkerboard":
            side = classes * -(-4 // classes)
            row = random.integers(side, size=size)
            column = (labels - row) % classes + classes * random.integers(
                side // classes, size=size
            )
            points = 5 / side * (column + along + 1j * (row + random.random(size))) - 2.5 - 2.5j
        case _:
            raise NotImplementedError(f"no pattern {pattern!r}")
    return np.column_stack([points.real, points.imag]) + random.normal(0, noise, (size, 2)), labels
