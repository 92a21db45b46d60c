"""What the Points tab says of a machine: its w, b and objectives, and each point's measures."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.analysis.figures import denoised
from svmgui.analysis.formula import formula, shown_weights
from svmgui.analysis.inspection import ON_MARGIN, Inspection, inspect, norm_of, support_alphas
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit
from svmgui.gui.tabs.point_columns import FIELDS, measures_of
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch

_ENOUGH_TO_FIX_A_LINE = 3  # points on the margins


def _summary(fit: Fit, m: int, inspection: Inspection | None) -> str:
    """Of machine m. An opened model has no inspection, and so no objectives."""
    model = fit.model.shifted(0.0)
    lines = _geometry(model, m)
    if inspection:
        whole = "Whole problem: " if model.strategy.is_joint else ""
        lines.append(f"{whole}primal {inspection.primal:.6g},  dual {inspection.dual:.6g}")
        lines.append(f"gap {inspection.gap:.2g}")
        crowded = np.sum(inspection.roles == ON_MARGIN) > _ENOUGH_TO_FIX_A_LINE
        if crowded and model.settings.kernel_info.is_linear and model.has_support_vectors:
            lines.append(
                "Over three points are on the margins, so other α may give the same w and b."
            )
    else:
        lines.append("The rest needs the training points.")
    if fit.model.shift:
        lines.append(
            "These figures and the table are of the optimum. Labels and the formula have the "
            f"moved threshold, which adds {fit.model.shift:.5g} to b."
        )
    figures = "\n".join(lines).replace(" -", " −").replace("(-", "(−")
    return f"y = +1 is {fit.infos[model.machines.sides[m, 0]].name}\n{figures}"


def _geometry(model: Model, m: int) -> list[str]:
    scaled = "" if model.scaling == Scaling() else " (scaled)"
    offset = f"b = {denoised(model.machines.bias[m]):.5g}"
    if model.settings.kernel_info.is_linear and (weights := shown_weights(model, m)) is not None:
        offset = f"w = ({weights[1, 0]:.5g}, {weights[0, 1]:.5g}),  {offset}"
    norm = norm_of(model, m)
    if math.isnan(norm):
        margin = "This kernel makes ‖w‖² negative: there is no margin."
    elif model.strategy.is_joint:  # one score has no margin of its own
        margin = f"‖w‖ = {norm:.5g}{scaled},  duel = (score − other) / 2"
    elif norm == 0:
        margin = "‖w‖ = 0: f is the same everywhere."
    else:
        width = "width" if model.has_support_vectors else "2/‖w‖"
        margin = f"‖w‖ = {norm:.5g},  {width} = {2 / norm:.5g}{scaled}"
    return [offset + scaled, margin]


class Report(NamedTuple):
    """All that the tab shows of one machine."""

    measures: Floats  # as PointTable.show takes them
    summary: str
    formula: str | None
    exact_formula: str | None


def report_on(fit: Fit, m: int, watch: Watch) -> Report:
    """Of machine m, in a worker. An opened model gives only α and f."""
    document = fit.document
    measures = np.full((len(FIELDS), len(document.X)), np.nan)
    inspection = None
    if document.training:
        inspection = inspect(fit.model, document.training.data, m, watch)
        rows = document.training.rows[inspection.rows]
        for name in measures_of(document):
            measures[FIELDS.index(name), rows] = getattr(inspection, name)
    else:
        measures[FIELDS.index("alpha")] = support_alphas(fit.model, m)
        optimum = fit.model.shifted(0.0)
        measures[FIELDS.index("f")] = optimum.values(document.X, watch, np.array([m]))[0]
    return Report(
        measures,
        _summary(fit, m, inspection),
        formula(fit.model, m),
        formula(fit.model, m, exact=True),
    )
