"""Columns with mean 0 and variance 1, from which every kind of axes starts."""

import numpy as np

from svmgui.core.scaling import mean_and_scale
from svmgui.runtime.arrays import Floats


def standardised(values: Floats, weights: Floats | None) -> tuple[Floats, Floats, Floats]:
    """The (n, d) columns, with the mean and scale of each. A constant one becomes zeros."""
    centre, scale = np.array([mean_and_scale(column, weights) for column in values.T]).T
    return (values - centre) / scale, centre, scale
