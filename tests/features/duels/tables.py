"""A small table whose classes overlap, with a plane for each duel."""

import numpy as np

from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.tables import Points

NAMES = ("ash", "beech", "<b>cedar", "damson")
COLUMNS = ("a", "b", "c", "d", "tree")


def trees(names=NAMES, each=20):
    rng = np.random.default_rng(3)
    classes = np.repeat(np.arange(len(names)), each)
    X = 1.2 * rng.normal(size=(len(names), 4))[classes] + rng.normal(size=(len(classes), 4))
    return X, np.array(names)[classes]


def tree_document(names=NAMES, each=20, **settings):
    X, y = trees(names, each)
    points = Points(X, y, [], COLUMNS, np.arange(2, len(X) + 2))
    return document_of(points, Settings(axes="duels", **settings))
