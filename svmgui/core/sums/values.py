"""Each machine's f at many points."""

import numpy as np

from svmgui.core.kernels import GAUSSIAN, Kernel
from svmgui.core.machines import Machines, Sources
from svmgui.core.sums.choice import add_kernel_sum
from svmgui.core.sums.direct import add_directly
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, in_place


@in_place
def tails_decide(kernel: Kernel, bias: float) -> bool:
    """With no bias, the sign of f far from the points is that of the Gaussians' tiny tails."""
    return kernel.kind == GAUSSIAN and bias == 0


@compiled
def machine_values(
    kernel: Kernel, machines: Machines, which: Ints, x1: Floats, x2: Floats, stop: Ints
) -> Floats:
    """f of each of the machines `which` at each point: (len(which), n)."""
    values = np.empty((len(which), len(x1)))
    for k, m in enumerate(which):
        for i in each(len(x1)):
            values[k, i] = machines.bias[m]
        if machines.norm[m] != 0 and not stop[0]:
            a, b = machines.start[m], machines.start[m + 1]
            sources = Sources(machines.x1[a:b], machines.x2[a:b], machines.coef[a:b])
            if tails_decide(kernel, machines.bias[m]):
                add_directly(kernel, sources, x1, x2, values[k], stop)
            else:
                add_kernel_sum(kernel, sources, x1, x2, values[k], stop)
    return values
