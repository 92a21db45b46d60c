"""Among many classes, only a few can win the vote in one cell. Only their machines matter there.

A machine with the same sign at the cell's four corners casts the same vote throughout it. So each
class has some sure votes, and some that are open. One that cannot reach the best sure count is out.
"""

import numpy as np

from svmgui.core.strategies import Rule
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled

MANY_MACHINES = 40  # with fewer, choosing among them costs more than it saves


@compiled
def contenders_machines(rule: Rule, corners: Floats, kept_class: int) -> Ints:
    """The machines of the classes that may win or tie, and of `kept_class` if there is one.

    `corners` is (machines, 4). Without the other machines, the losers only get fewer votes still.
    """
    sure, most = np.zeros(rule.classes, np.int64), np.zeros(rule.classes, np.int64)
    for m in range(len(corners)):
        always = min(corners[m, 0], corners[m, 1], corners[m, 2], corners[m, 3]) > 1e-300
        never = max(corners[m, 0], corners[m, 1], corners[m, 2], corners[m, 3]) <= 0
        first, second = rule.sides[m, 0], rule.sides[m, 1]
        sure[first] += always
        sure[second] += never
        most[first] += not never
        most[second] += not always
    needed = 0
    for votes in sure:
        needed = max(needed, int(votes))
    if kept_class >= 0:
        most[kept_class] = needed
    machines = np.empty(len(corners), np.int64)
    count = 0
    for m in range(len(corners)):
        machines[count] = m
        count += max(most[rule.sides[m, 0]], most[rule.sides[m, 1]]) >= needed
    return machines[:count]
