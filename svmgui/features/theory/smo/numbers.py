"""One machine's fit again, in plain pair steps of the real solver, with a record along the way."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmgui.analysis.inspection import objectives
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.training import problem_of
from svmgui.core.kernels import kernel_matrix, kernel_reach
from svmgui.core.machines import one_machine
from svmgui.core.model import Model
from svmgui.core.solvers.dual import new_gram, worst_pair
from svmgui.core.solvers.hinge import bias_and_norm, binary_dual
from svmgui.core.solvers.smo import smo
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import refused, tr
from svmgui.runtime.simd import room_for
from svmgui.runtime.watch import Watch

MAX_REPLAYED_POINTS = 3000
MAX_FRAMES = 600
_MAX_WORK = 2e9  # steps times points
_STEP_OVERHEAD = 60  # in points
_EVERY_STEP = 300  # frames; after these the strides grow


class PairStep(NamedTuple):
    """One step, in the plane of its two α's. Each array has an entry for each of the two."""

    before: Floats
    peak: Floats | None  # of the dual along the line, unless the dual is not curved there
    after: Floats  # the peak, clipped to the box
    costs: Floats  # the sides of the box
    signs: Floats  # y

    @property
    def is_clipped(self) -> bool:
        """Whether the box stopped the step short of the peak."""
        return self.peak is None or not np.allclose(self.peak, self.after, rtol=1e-9, atol=0)


class SolverState(NamedTuple):
    """The solver's state after a number of steps."""

    steps: int
    pair: Ints  # the training rows of the last step; none at the start
    coef: Floats
    bias: float
    norm: float
    primal: float
    dual: float
    step: PairStep | None = None  # if the frame is one step on from the last


@dataclass(frozen=True, eq=False)
class Replay:
    """The frames of one machine's fit. `rows` are its training rows, in the order of `coef`."""

    model: Model
    machine: int
    rows: Ints
    points: Floats  # (2, n) scaled, of all training points
    bounds: Floats
    frames: list[SolverState]
    finished: bool  # False if the step budget ran out first

    def model_at(self, index: int) -> Model:
        """Return the model, with the replayed machine as it was in the frame at `index`."""
        frame = self.frames[index]
        machines = self.model.machines
        sides = machines.sides[self.machine]
        bounded = frame.coef == self.bounds
        then = one_machine(
            sides, self.rows, self.points, frame.coef, bounded, frame.bias, frame.norm, True
        )
        return replace(
            self.model, machines=machines.with_some_replaced([self.machine], then), platt=None
        )


def record(model: Model, data: Dataset, m: int, watch: Watch) -> Replay:
    """Fit machine m again. Refuses a model that SMO does not fit, or too many points.

    Under ν it is fitted at the C that ν amounts to.
    """
    if not model.has_support_vectors:
        raise refused("This loss is fitted by Newton's method, not by SMO.")
    if model.strategy.is_joint:
        raise refused(
            "Pair steps stall on {strategy}, so SMO does not fit it.",
            strategy=tr(model.strategy.title),
        )
    model = model.shifted(0.0)
    rows = data.members(model.machines.sides[m])
    if len(rows) > MAX_REPLAYED_POINTS:
        raise refused(
            "A replay takes at most {most:,} points; this classifier has {count:,}.",
            most=MAX_REPLAYED_POINTS,
            count=len(rows),
        )
    problem = problem_of(data, model.settings, model.scaling)
    problem = problem._replace(costs=data.machine_costs(model, m))
    dual = binary_dual(problem, rows, int(model.machines.sides[m, 0]))
    gram = new_gram(problem.kernel, dual, np.empty(room_for(len(rows), len(rows))))
    costs = problem.costs[rows]

    def frame(steps: int, pair: list[int]) -> SolverState:
        bias, norm = bias_and_norm(dual, kernel_reach(problem.kernel, dual.x1, dual.x2))
        z = dual.sign * (dual.linear - dual.gradient + bias)
        values = objectives(model.settings.loss_info, norm, costs, np.abs(dual.coef), z)
        return SolverState(steps, rows[pair], dual.coef.copy(), bias, norm, *values)

    def pair_step(coef: Floats, slopes: Floats, pair: list[int]) -> PairStep:
        x1, x2, signs = dual.x1[pair], dual.x2[pair], dual.sign[pair]
        way = np.array([1.0, -1.0])  # one y·α rises as the other falls, which keeps Σαy
        curvature = way @ kernel_matrix(problem.kernel, x1, x2, x1, x2) @ way
        peak = (
            signs * (coef[pair] + way * (way @ slopes[pair]) / curvature) if curvature > 0 else None
        )
        return PairStep(np.abs(coef[pair]), peak, np.abs(dual.coef[pair]), costs[pair], signs)

    def is_finished() -> bool:
        _, _, violation = worst_pair(dual)
        return violation <= problem.tol

    frames = [frame(0, [])]
    total = 0
    most_steps = _MAX_WORK / (len(rows) + _STEP_OVERHEAD)
    growth = (most_steps / _EVERY_STEP) ** (1 / (MAX_FRAMES - _EVERY_STEP))
    while len(frames) < MAX_FRAMES and not is_finished():
        watch.check()
        stride = 1 if total < _EVERY_STEP else int(total * (growth - 1))
        slopes = dual.gradient.copy()
        steps, i, j = smo(dual, gram, problem.tol, stride)
        total += steps
        step = pair_step(frames[-1].coef, slopes, [i, j]) if steps == 1 else None
        frames.append(frame(total, [i, j])._replace(step=step))
    points = np.array([problem.x1, problem.x2])
    return Replay(model, m, rows, points, dual.lower + dual.upper, frames, is_finished())
