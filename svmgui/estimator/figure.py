"""The picture of a fitted model, for a notebook or a file."""

from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path

import numpy as np

from svmgui.core.labels import check_one_each
from svmgui.core.model import Model
from svmgui.document.classes import ClassInfo
from svmgui.document.document import document_of_model
from svmgui.document.fit import Fit
from svmgui.document.look import VIEWS, Look
from svmgui.plot.page import USUAL_FIGURE, USUAL_TRIANGLE, Page
from svmgui.runtime import errand
from svmgui.runtime.arrays import Floats, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import write_atomically

_ONE_MODEL_VIEWS = [view for view in VIEWS if view != "compare"]


class NotebookFigure:
    """A picture that shows itself in a notebook. It is drawn when wanted, with no display."""

    def __init__(
        self, model: Model, rows: tuple[Floats, Labels] | None, view: str, size: object, page: Page
    ) -> None:
        """Show `rows`, which are places and labels, or else the model's support vectors."""
        if view not in _ONE_MODEL_VIEWS:
            raise SvmguiError(f"view must be one of {', '.join(_ONE_MODEL_VIEWS)}, not {view!r}.")
        if view == "probability" and model.platt is None:
            raise SvmguiError("This SVM has no probabilities to plot, since probability=False.")
        self._fit = _fit_on(model, *rows) if rows else Fit(document_of_model(model), model)
        self._look = Look(view)
        self._size = None if size is None else _checked_size(size)
        self._page = page
        self._drawn: dict[str, bytes] = {}

    def save(self, path: str | PathLike[str]) -> None:
        """Write .png, .svg or .pdf."""
        write_atomically(Path(path), self._content(Path(path).suffix.lower()))

    def __repr__(self) -> str:
        return f"<svmgui figure: {self._look.view}, {len(self._fit.document.X):,} points>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """The image has several pixels to a point, so the notebook is told its size."""
        usual = USUAL_TRIANGLE if self._fit.document.has_duels else USUAL_FIGURE
        width, height = self._size or self._page.points or usual
        return self._content(".png"), {"width": width, "height": height}

    def _content(self, extension: str) -> bytes:
        if extension not in self._drawn:
            request = self._fit, self._look, extension, self._size, self._page
            self._drawn[extension] = errand.ask("svmgui.plot.paper.plotter", request, "The drawing")
        return self._drawn[extension]


def _checked_size(size: object) -> tuple[int, int]:
    match size:
        case (Integral() as width, Integral() as height):
            return int(width), int(height)
    raise SvmguiError(f"size must be (width, height), in whole points, not {size!r}.")


def _fit_on(model: Model, X: Floats, labels: Labels) -> Fit:
    """Put these points under the model. Classes that it does not know are listed after its own."""
    check_one_each(X, labels)
    known = dict.fromkeys([*model.classes.tolist(), *np.unique(labels).tolist()])
    places = {label: k for k, label in enumerate(known)}
    document = replace(
        document_of_model(model),
        X=X.copy(),
        labels=np.array([places[label] for label in labels.tolist()]),
        test=np.zeros(len(X), bool),
        classes=tuple(ClassInfo(str(label), k) for label, k in places.items()),
    )
    return Fit(document, model, model.predict(X))
