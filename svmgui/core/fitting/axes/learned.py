"""The plane on which the classes are told apart best."""

import numpy as np

from svmgui.core.fitting.axes.principal import principal_weights
from svmgui.core.fitting.dataset import Dataset
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch


def learned_weights(columns: Floats, data: Dataset, watch: Watch) -> Floats:
    """(d, 2), for standardised columns. These are Fisher's axes."""
    targets = np.eye(len(data.classes))[data.labels]
    fitted = np.linalg.solve(columns.T @ columns + np.eye(columns.shape[1]), columns.T @ targets)
    weights = fitted @ principal_weights(columns @ fitted, data, watch)
    if len(data.classes) == 2:
        weights[:, 1] = principal_weights(columns, data, watch)[:, 0]
    return weights
