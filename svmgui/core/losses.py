"""Losses as functions of z = y f."""

import numpy as np

from svmgui.runtime.arrays import Floats


def loss_value(loss: str, z: Floats) -> Floats:
    match loss:
        case "hinge":
            return np.maximum(1 - z, 0.0)
        case "logistic":
            return np.maximum(-z, 0.0) + np.log1p(np.exp(-np.abs(z)))
        case "squared":
            return (1 - z) ** 2
        case _:  # the 0-1 loss, which is only drawn
            return (z <= 0).astype(float)


def loss_slopes(loss: str, z: Floats) -> tuple[Floats, Floats]:
    """The first and second derivative of a smooth loss."""
    if loss == "squared":
        return 2 * (z - 1), np.full(len(z), 2.0)
    decay = np.exp(-np.abs(z))
    return -np.where(z > 0, decay, 1.0) / (1 + decay), decay / (1 + decay) ** 2
