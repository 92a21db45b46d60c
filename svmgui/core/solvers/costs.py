"""What the solvers' steps cost, in rough nanoseconds.

Work is counted and not timed, so that a budget ends a fit at the same step on every machine.
"""

from svmgui.runtime.compiled import inlined


@inlined
def machine_budget(points: int) -> float:
    """All that one machine may spend."""
    return 5e7 + 3e6 * points


@inlined
def scan_cost(points: int) -> float:
    """Finding the worst pair, shrinking and choosing a working set."""
    return 12.0 * points


@inlined
def kernel_rows_cost(rows: int, points: int) -> float:
    """Computing rows of the kernel matrix."""
    return 0.6 * rows * points


@inlined
def pair_steps_cost(steps: int, points: int) -> float:
    """Steps of SMO, with the kernel's rows at hand."""
    return steps * (points + 60.0)


@inlined
def factor_cost(free: int) -> float:
    """The Cholesky factor that the first Newton step needs."""
    return free * free * (5.0 + 0.08 * free)


@inlined
def newton_step_cost(free: int) -> float:
    """One solve with that factor, and the loss of a row from it."""
    return free * (40.0 + 0.4 * free)


@inlined
def gradient_cost(free: int, points: int) -> float:
    """Bringing the gradient up to date after Newton steps."""
    return points * (2.0 + 0.12 * free) + 100.0


@inlined
def newton_cost(free: int, points: int) -> float:
    """A whole run of Newton steps, in which about half as many coefficients join as are free."""
    return factor_cost(free) + free / 2 * gradient_cost(free, points)


@inlined
def tiling_cost(points: int) -> float:
    """Finding the points in play, and cutting them into tiles."""
    return 40.0 * points
