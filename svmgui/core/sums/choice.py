"""Kernel sums, sum_s coef[s] K(s, p) over many sources s at many points p, by the quickest way.

Training and prediction spend their time here. Summing directly costs sources x points. But in two
dimensions the feature map phi is small enough to write down, and then w = sum_s coef[s] phi(s)
followed by w . phi(p) costs sources + points. Both ways agree to rounding.
"""

import math

import numpy as np

from svmgui.core.kernels import GAUSSIAN, POLYNOMIAL, Kernel
from svmgui.core.machines import Machines, Sources
from svmgui.core.sums.direct import add_directly, add_polynomial, monomial_weights
from svmgui.core.sums.lattice import ROUGH_ERROR, add_by_lattice
from svmgui.core.sums.nearby import add_nearby
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import dot

_FEW_TERMS = 400  # for each point or each source: fewer are summed sooner than they are sorted


@compiled
def add_kernel_sum(
    kernel: Kernel, sources: Sources, x1: Floats, x2: Floats, total: Floats, stop: Ints
) -> float:
    """Add sum_s coef[s] K(s, (x1[i], x2[i])) to each total[i]. Returns the work."""
    return add_sum(kernel, sources, x1, x2, total, 0.0, stop)


@compiled
def add_sum(
    kernel: Kernel,
    sources: Sources,
    x1: Floats,
    x2: Floats,
    total: Floats,
    error: float,
    stop: Ints,
) -> float:
    """Do as `add_kernel_sum` does, but be off by about `error` if that is quicker."""
    if kernel.kind == POLYNOMIAL and len(sources.coef) > kernel.degree:
        add_polynomial(monomial_weights(kernel, sources), x1, x2, total)
        return 0.2 * (len(x1) + 8 * len(sources.coef)) * (kernel.degree + 1) ** 2
    if kernel.kind == GAUSSIAN:
        rough = ROUGH_ERROR * math.sqrt(dot(sources.coef, sources.coef)) < error
        work = add_by_lattice(kernel.gamma, sources, x1, x2, total, rough)
        if work:
            return work
        if min(len(sources.coef), len(x1)) > (_FEW_TERMS / 2 if rough else _FEW_TERMS):
            return add_nearby(kernel, sources, x1, x2, total, rough, stop)
    return add_directly(kernel, sources, x1, x2, total, stop)


@compiled
def changed_terms(x1: Floats, x2: Floats, coef: Floats, counted: Floats) -> Sources:
    """Return the terms that turn -K counted into -K coef, and set `counted` to `coef`."""
    sources = np.empty((3, len(coef)))
    count = 0
    for i in range(len(coef)):
        if counted[i] != coef[i]:
            sources[0, count], sources[1, count] = x1[i], x2[i]
            sources[2, count] = counted[i] - coef[i]
            counted[i] = coef[i]
            count += 1
    return Sources(sources[0, :count], sources[1, :count], sources[2, :count])


@compiled
def _tails_decide(kernel: Kernel, bias: float) -> bool:
    """Say whether the Gaussians' tiny tails set the sign of f far from the points."""
    return kernel.kind == GAUSSIAN and bias == 0


@compiled
def machine_values(
    kernel: Kernel, machines: Machines, which: Ints, x1: Floats, x2: Floats, stop: Ints
) -> Floats:
    """Return f of each of the machines `which` at each of n points, as (len(which), n)."""
    values = np.empty((len(which), len(x1)))
    for k, m in enumerate(which):
        for i in each(len(x1)):
            values[k, i] = machines.bias[m]
        if machines.norm[m] != 0 and not stop[0]:
            a, b = machines.start[m], machines.start[m + 1]
            sources = Sources(machines.x1[a:b], machines.x2[a:b], machines.coef[a:b])
            if _tails_decide(kernel, machines.bias[m]):
                add_directly(kernel, sources, x1, x2, values[k], stop)
            else:
                add_kernel_sum(kernel, sources, x1, x2, values[k], stop)
    return values
