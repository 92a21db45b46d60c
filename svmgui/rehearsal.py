"""A short run on a few points, which calls each compiled loop and so gets it compiled."""

from dataclasses import replace

import numpy as np

from svmgui.analysis.explanation import explain
from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.groups import copies_among
from svmgui.core.fitting.pipeline import described
from svmgui.core.fitting.training import train
from svmgui.core.kernels import GAUSSIAN, Kernel
from svmgui.core.settings import Settings
from svmgui.core.solvers.smooth.coefficients import System, minimise_coefficients
from svmgui.core.sums.field import sure_classes
from svmgui.document.look import Look
from svmgui.evaluation.validation import fold_data
from svmgui.features import TOPICS, load
from svmgui.plot.regions.render import Inks, render
from svmgui.plot.regions.strokes import stroke_lines
from svmgui.plot.viewport import Viewport
from svmgui.runtime.watch import Watch

_POINTS = [[0, 0], [1, 2], [2, 0], [3, 1], [0, 3], [1, 1]]
_LABELS = [0, 0, 1, 1, 2, 2]
_VARIANTS = (
    Settings(strategy="weston-watkins"),
    Settings(strategy="weston-watkins", C=np.inf),
    Settings(strategy="eliminate"),
    Settings(tie_break="score", kernel="poly"),
    Settings(loss="logistic"),
    Settings(loss="squared", kernel="sigmoid"),
    Settings(kernel="formula", nu=0.5),
)


def rehearse() -> None:
    """Fit, draw and explain several small models. What most people need first comes first."""
    data, watch = dataset_of(_POINTS, _LABELS), Watch()
    model = described(train(data, Settings()), data, None)
    inks = Inks(("#ff0000", "#00ff00", "#0000ff"), "#ffffff", "#000000")
    picture = render(model, Viewport(-1.0, 4.0, 0.25, 0.25, 20, 20), Look(), inks, watch)
    stroke_lines(picture.pixels, [np.eye(2)], inks.ink, 1.0)
    platt = calibrate(data, model).platt
    with_axes(data, Settings(axes="learned"), Columns.of_numbers(data.X.shape[1]), watch)

    for settings in _VARIANTS:
        variant = replace(train(data, settings), platt=platt)
        explain(variant, (0.0, 0.0))
    calibrate(data, train(data, Settings(class_weight="balanced")))  # fold by fold
    fold_data(data, 2, 0, watch).predicted_along(0, Settings(), [1.0], watch)
    copies_among(data.X.repeat(2, axis=0), data.labels.repeat(2))
    for topic in TOPICS.values():
        if topic.rehearsal:
            load(topic.rehearsal)(model, data, 0, watch)
    _fit_without_a_factor(watch)

    points = model.scaling.apply(data.X)
    sure_classes(model.kernel, model.machines, model.rule, np.inf, points.repeat(20, 1), watch)


def _fit_without_a_factor(watch: Watch) -> None:
    """Reach the solver that `train` would use only with many more points."""
    x1, x2 = np.array(_POINTS, dtype=float).T.copy()
    system = System(Kernel(GAUSSIAN, 0.01), x1, x2, np.full(len(x1), 100.0), "squared", watch)
    minimise_coefficients(system, np.sign(x1 - 1.5), 1.0)
