"""A machine's feature space in three dimensions, turned so that w points up.

The height is always f / ‖w‖, so the machine's plane is level, at height 0.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmgui.analysis.inspection import norm_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.training import checked
from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.features.theory.sampling import SampledRows, sample_of
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused
from svmgui.runtime.watch import Watch

MOST_POINTS = 600
_NODES = 61  # along each side of the sheet
_NODES_TO_A_LINE = 4


class LiftedPoints(NamedTuple):
    """Where some points are before the lift, (2, n) in scaled units, and after it, (3, n)."""

    flat: Floats
    lifted: Floats


class FeatureMap(NamedTuple):
    """Three features of a point, whose inner product is a kernel."""

    kernel: str
    names: tuple[str, str, str]
    of: Callable[[Floats, Floats], Floats]  # the (3, n) features, from x₁ and x₂


FEATURE_MAPS = (
    FeatureMap(
        "(x·z)²",
        ("x₁²", "√2 x₁x₂", "x₂²"),
        lambda x1, x2: np.array([x1**2, math.sqrt(2) * x1 * x2, x2**2]),
    ),
    FeatureMap(
        "x·z + ‖x‖²‖z‖²",
        ("x₁", "x₂", "x₁² + x₂²"),
        lambda x1, x2: np.array([x1, x2, x1**2 + x2**2]),
    ),
)


class ExplicitMap(NamedTuple):
    """The axes of an explicit map: a point is lifted to origin + directions @ its features."""

    map: FeatureMap
    origin: Floats  # (3, 1)
    directions: Floats  # (3, 3), a column for each feature


@dataclass(frozen=True, eq=False)
class Lift:
    """The points in three dimensions, and what becomes of the plane that they lay in."""

    sample: SampledRows
    labels: Ints
    support: Flags
    points: LiftedPoints
    mesh: LiftedPoints  # a grid over the plane, as the two ends of one segment after another
    boundary: LiftedPoints  # likewise, where f = 0
    features: ExplicitMap | None = None  # where the kernel has just three


def lift_of(model: Model, data: Dataset, m: int, watch: Watch) -> Lift:
    """Lift machine m's points by the explicit map if it has three features, or else straight up."""
    if not checked(model.kernel, data.X, *model.scaling.apply(data.X)).definite:
        raise refused("This kernel is not positive definite, so it has no feature space.")
    if not norm_of(model, m) > 0:
        raise refused("This classifier has w = 0, so no direction sets the classes apart.")
    sample = sample_of(model, data, m, MOST_POINTS)
    labels = data.labels[sample.rows]
    own_rows = model.machines.rows[model.machines.span(m)]
    support = np.isin(sample.rows, own_rows) & model.has_support_vectors
    flat = model.scaling.apply(data.X[sample.rows])
    norm = math.sqrt(model.machines.norm[m])

    def height(X: Floats) -> Floats:
        return model.values(X, watch, np.array([m]))[0] / norm

    heights = height(data.X[sample.rows])
    explicit = _explicit_map(model, m, flat)

    def placed(flat: Floats, heights: Floats) -> LiftedPoints:
        across = (explicit.directions @ explicit.map.of(*flat))[:2] if explicit else flat
        return LiftedPoints(flat, np.vstack([across, heights]))

    try:
        mesh, boundary = _sheet(flat, lambda nodes: height(model.scaling.undo(*nodes)), placed)
    except SvmguiError:  # a formula need not be finite between the points
        mesh = boundary = LiftedPoints(np.empty((2, 0)), np.empty((3, 0)))
    return Lift(sample, labels, support, placed(flat, heights), mesh, boundary, explicit)


def _explicit_map(model: Model, m: int, flat: Floats) -> ExplicitMap | None:
    """Find the map whose inner product the kernel is, but for a factor, and turn its w upwards."""
    tried = np.array([[1.0, 0.3, -0.8, 1.7, 0.0], [0.0, 1.1, 0.6, -0.9, 0.0]])
    x1, x2 = tried * np.abs(flat).max()
    values = kernel_matrix(model.kernel, x1, x2, x1, x2)  # trying points also finds a typed kernel
    for features in FEATURE_MAPS:
        plain = features.of(x1, x2).T @ features.of(x1, x2)
        with np.errstate(all="ignore"):
            factor = values[0, 0] / plain[0, 0]
            if not (factor > 0 and np.allclose(values / factor, plain, rtol=1e-9, atol=0)):
                continue
        terms = model.machines.terms(m)
        turn = _upright(features.of(terms.x1, terms.x2) @ terms.coef)
        height = model.machines.bias[m] / math.sqrt(model.machines.norm[m])
        return ExplicitMap(features, np.array([[0.0], [0.0], [height]]), math.sqrt(factor) * turn)
    return None


def _upright(w: Floats) -> Floats:
    """Return a rotation that takes w to the third axis, and turns another axis very little."""
    up = w / np.linalg.norm(w)
    across = np.eye(3)[0 if abs(up[0]) < 0.9 else 1]
    across = across - (across @ up) * up
    across /= np.linalg.norm(across)
    return np.array([across, np.cross(up, across), up])


def _sheet(
    flat: Floats,
    height: Callable[[Floats], Floats],
    placed: Callable[[Floats, Floats], LiftedPoints],
) -> tuple[LiftedPoints, LiftedPoints]:
    """Return the mesh and the boundary, over a rectangle round the points."""
    room = 0.06 * np.ptp(flat, axis=1).max()
    sides = [np.linspace(axis.min() - room, axis.max() + room, _NODES) for axis in flat]
    nodes = np.array(np.meshgrid(*sides)).reshape(2, -1)
    heights = height(nodes)
    index = np.arange(_NODES**2).reshape(_NODES, _NODES)
    lines = np.vstack([index[::_NODES_TO_A_LINE], index.T[::_NODES_TO_A_LINE]])
    ends = np.stack([lines[:, :-1], lines[:, 1:]], axis=-1).ravel()

    # Going round a cell, f changes sign an even number of times, so the crossings come in pairs.
    corners = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1)
    following = np.roll(corners, -1, axis=-1)
    crosses = (heights[corners] > 0) != (heights[following] > 0)
    start = corners[crosses]
    end = following[crosses]
    share = heights[start] / (heights[start] - heights[end])
    crossings = nodes[:, start] + share * (nodes[:, end] - nodes[:, start])
    return placed(nodes[:, ends], heights[ends]), placed(crossings, np.zeros(len(share)))
