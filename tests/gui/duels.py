"""A small table that needs a plane for each duel, for the tests of the window."""

import numpy as np

from svmgui.core.fitting.axes import choose
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.project import Project
from svmgui.tables import Points

CLASSES = "abcde"
DUELS = 10


def table(rows=100, seed=0):
    """The classes lie at the corners of a simplex, but for c and d, which overlap."""
    labels = np.arange(rows) % len(CLASSES)
    centres = np.array([[6, 0, 0, 0], [0, 6, 0, 0], [0, 0, 6, 0], [0, 0, 6, 2], [0, 0, 0, 0]])
    X = centres[labels] + np.random.default_rng(seed).normal(size=(rows, 4))
    return X, np.array(list(CLASSES))[labels]


def open_duels(user, **settings):
    X, y = table()
    points = Points(X, y, [], (*"uvwz", "class"), np.arange(len(y)) + 2)
    user.workspace.open(Project(document_of(points, Settings(axes="duels", **settings))), "duels")
    user.wait()


def count_planes(monkeypatch):
    """Returns a list that grows by one for each plane that is learned from now on."""
    learned, usual = [], choose.planes

    def counted(data, kind, *others, **named):
        learned.extend([kind] if kind == "learned" else [])
        return usual(data, kind, *others, **named)

    monkeypatch.setattr(choose, "planes", counted)
    return learned
