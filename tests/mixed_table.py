"""A made-up table with numbers, text, booleans and gaps, all of which bear on the class."""

import numpy as np
import pandas as pd

from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.tables import Points
from svmgui.tables.frames import training_rows

NUMBERS, TEXT = ["age", "dose"], ["colour", "smokes", "town"]
COLOURS = ["red", "green", "blue", "amber", "grey"]


def mixed_table(count, classes=2, seed=0):
    """Return a frame and its labels. The town means nothing."""
    random, k = np.random.default_rng(seed), np.arange(count) % classes
    colours = np.where(random.random(count) < 0.75, k, random.integers(5, size=count))
    X = pd.DataFrame(
        {
            "age": (40 + 5 * k + 10 * random.normal(size=count)).round(2),
            "colour": np.array(COLOURS)[colours],
            "dose": np.exp(0.3 * (k % 2) + 0.5 * random.normal(size=count)).round(3),
            "smokes": random.random(count) < 0.25 + 0.5 * (k % 2),
            "town": [f"town {number}" for number in random.integers(8, size=count)],
        }
    )
    for name in "age", "colour":
        X[name] = X[name].mask(random.random(count) < 0.1)
    return X, np.array([f"kind {number}" for number in k])


def mixed_document(classes=2, **settings):
    """Return 120 such rows as a document: on one plane for two classes, and otherwise on duels."""
    X, y = mixed_table(120, classes)
    rows, inputs, _ = training_rows(X)
    points = Points(rows, y, [], (*X.columns, "kind"), np.arange(1, 121), values=inputs.text)
    return document_of(points, Settings(axes="duels", **settings))
