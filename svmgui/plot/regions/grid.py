"""The coarse grid on which the machines are evaluated, and `predict_grid`, which builds on it."""

import math
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.model import Model
from svmgui.core.sums.field import MAX_FIELD_VALUES, UNSURE, cell_errors, grid_values
from svmgui.plot.regions.zones import Zoning, scan
from svmgui.plot.viewport import Viewport
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_DRAFT_STEP = 0.75  # of the exact picture's, but counted in grains


class Mesh(NamedTuple):
    """How finely a picture is worked out."""

    step: int  # pixels between nodes
    grain: int = 1  # pixels along a square that is all of one zone: a power of two

    @property
    def is_draft(self) -> bool:
        """Whether the picture gives up some exactness for speed."""
        return self.grain > 1

    @property
    def grains(self) -> int:
        """The number of grains between two nodes."""
        return self.step // self.grain


def mesh_for(
    model: Model, viewport: Viewport, ratio: float, grain: int, *, kinked: bool = False
) -> Mesh:
    """Choose a mesh. `kinked` is for values that bend sharply, such as probabilities."""
    density = max(ratio, 1)
    step = field_step(model, viewport, round((5 if kinked else 8) * density))
    if grain == 1:
        return Mesh(step)
    magnified = grain << round(math.log2(density))
    return Mesh(magnified * max(round(_DRAFT_STEP * step * grain / magnified), 2), magnified)


def field_step(model: Model, viewport: Viewport, longest: int = 8) -> int:
    """Choose the pixels between nodes, so that interpolation is right to a fraction of a pixel."""
    pixels = viewport.width * viewport.height
    affordable = math.ceil(math.sqrt(pixels * len(model.machines.bias) / MAX_FIELD_VALUES))
    return max(int(min(_smooth_pixels(model, viewport) / 16, longest)), affordable, 2)


def field_of(model: Model, viewport: Viewport, step: int, watch: Watch) -> Floats:
    """Evaluate f at every step-th pixel corner, as (machines, rows, columns)."""
    (mean_x, mean_y), (scale_x, scale_y) = model.scaling
    columns, rows = (
        step * np.arange(max(-(-n // step), 2) + 1) for n in (viewport.width, viewport.height)
    )
    xs = (viewport.left - mean_x) / scale_x + columns * (viewport.dx / scale_x)
    ys = (viewport.top - mean_y) / scale_y - rows * (viewport.dy / scale_y)
    return grid_values(model.kernel, model.machines, xs, ys, watch)


def predict_grid(model: Model, xs: Any, ys: Any) -> Ints:
    """Return (len(ys), len(xs)) class indices, as `predict` would. Even axes are the fastest."""
    xs, ys = _axis(xs, "xs"), _axis(ys, "ys")
    watch = Watch()
    dx, dy = _spacing(xs), _spacing(ys)
    if dx and dy:
        model.scaling.apply(np.array([[xs[0], ys[0]], [xs[-1], ys[-1]]]))  # refuses huge ones
        viewport = Viewport(xs[0] - dx / 2, ys[0] - dy / 2, dx, -dy, len(xs), len(ys))
        step = field_step(model, viewport)
        if step < _smooth_pixels(model, viewport) / 4:
            field = field_of(model, viewport, step, watch)
            image = scan(Zoning(model.rule), field, step, cell_errors(field), watch.stop)
            labels = np.ascontiguousarray(image[: len(ys), : len(xs)])
            rows, columns = np.divmod(np.flatnonzero(labels == UNSURE), len(xs))
            labels[rows, columns] = model.predict(np.column_stack([xs[columns], ys[rows]]), watch)
            return labels
    points = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
    return model.predict(points, watch).astype(np.int16).reshape(len(ys), len(xs))


def _smooth_pixels(model: Model, viewport: Viewport) -> float:
    scale_x, scale_y = model.scaling.scale
    pixel = max(abs(viewport.dx) / scale_x, abs(viewport.dy) / scale_y, 1e-300)
    return model.smoothness / pixel


def _axis(values: Any, name: str) -> Floats:
    try:
        axis = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        axis = np.empty(())
    if axis.ndim != 1 or not np.isfinite(axis).all():
        raise SvmguiError(f"{name} must be a one-dimensional sequence of finite numbers.")
    return axis


def _spacing(axis: Floats) -> float:
    """Return the step of a long, even axis, or else 0."""
    if len(axis) < 32:
        return 0.0
    step = float(axis[-1] - axis[0]) / (len(axis) - 1)
    return step if np.abs(np.diff(axis) - step).max() <= 1e-10 * abs(step) else 0.0
