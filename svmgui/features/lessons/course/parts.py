"""What the bundled lessons are built from."""

from typing import Any

import numpy as np

from svmgui.document.document import Document, lettered_document
from svmgui.document.look import Look, Panels
from svmgui.document.samples import sample_document, samples

BARE = Look(margins=False, support=False)  # the points, the regions and the boundary
NO_PANEL = Panels(shown=False)


def points(*classes: list[tuple[float, float]], **settings: Any) -> Document:
    """Make an unscaled document from the points of A, of B and so on. Of two classes, B is +1."""
    X = np.concatenate(classes, dtype=np.float64)
    labels = np.repeat(np.arange(len(classes)), [len(own) for own in classes])
    return lettered_document(X, labels).with_settings(**settings)


def sample(name: str, **settings: Any) -> Document:
    """Load a bundled sample, with these settings in place of its own."""
    return sample_document(samples()[name]).with_settings(**settings)


def topic(name: str) -> Panels:
    """Return the panels that put this topic of Theory beside the plot."""
    return Panels("learn", name)
