"""One machine's fit again, in plain pair steps of the real solver, with a record along the way."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmgui.analysis.inspection import objectives
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.training import problem_of
from svmgui.core.machines import one_machine
from svmgui.core.model import Model
from svmgui.core.solvers.dual import Dual, new_gram, worst_pair
from svmgui.core.solvers.hinge import bias_and_norm, binary_dual
from svmgui.core.solvers.smo import smo
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

MAX_POINTS = 3000
MAX_FRAMES = 600
_MAX_WORK = 2e9
_EVERY_STEP = 300  # frames; after these the strides grow


class Frame(NamedTuple):
    steps: int
    pair: Ints  # the training rows of the last step; none at the start
    coef: Floats
    bias: float
    norm: float
    primal: float
    dual: float


@dataclass(frozen=True, eq=False)
class Replay:
    model: Model
    machine: int
    rows: Ints
    points: Floats  # (2, n) scaled, of all training points
    bounds: Floats
    frames: list[Frame]
    finished: bool  # False if the step budget ran out first

    def model_at(self, index: int) -> Model:
        """The model, with this machine as it was in that frame."""
        frame, machines = self.frames[index], self.model.machines
        sides = machines.sides[self.machine]
        bounded = frame.coef == self.bounds
        then = one_machine(
            sides, self.rows, self.points, frame.coef, bounded, frame.bias, frame.norm, True
        )
        return replace(
            self.model, machines=machines.with_some_replaced([self.machine], then), platt=None
        )


def record(model: Model, data: Dataset, m: int, watch: Watch) -> Replay:
    if not model.has_support_vectors:
        raise SvmguiError(
            f"The {model.settings.loss} loss is fitted by Newton's method, not by SMO."
        )
    if model.strategy.is_joint:
        raise SvmguiError(f"Pair steps stall on {model.strategy.title}, so SMO does not fit it.")
    rows = data.members(model.machines.sides[m])
    if len(rows) > MAX_POINTS:
        raise SvmguiError(
            f"A replay takes at most {MAX_POINTS:,} points; this machine has {len(rows):,}."
        )
    problem = problem_of(data, model.settings, model.scaling)
    dual = binary_dual(problem, rows, int(model.machines.sides[m, 0]))
    gram, costs = new_gram(problem.kernel, dual, np.empty(len(rows) ** 2)), problem.costs[rows]

    def frame(dual: Dual, steps: int, pair: list[int]) -> Frame:
        bias, norm = bias_and_norm(problem.kernel, dual)
        z = dual.sign * (dual.linear - dual.gradient + bias)
        values = objectives(model.settings.loss_info, norm, costs, np.abs(dual.coef), z)
        return Frame(steps, rows[pair], dual.coef.copy(), bias, norm, *values)

    frames, total = [frame(dual, 0, [])], 0
    growth = (_MAX_WORK / (len(rows) + 60) / _EVERY_STEP) ** (1 / (MAX_FRAMES - _EVERY_STEP))
    while len(frames) < MAX_FRAMES and worst_pair(dual)[2] > problem.tol:
        watch.check()
        stride = 1 if total < _EVERY_STEP else int(total * (growth - 1))
        steps, i, j = smo(dual, gram, problem.tol, stride)
        total += steps
        frames.append(frame(dual, total, [i, j]))
    points, finished = np.array([problem.x1, problem.x2]), worst_pair(dual)[2] <= problem.tol
    return Replay(model, m, rows, points, dual.lower + dual.upper, frames, finished)
