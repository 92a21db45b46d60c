"""The lines above the Points table: a machine's w, b, margin and objectives."""

import math

import numpy as np

from svmgui.analysis.figures import denoised
from svmgui.analysis.formula import shown_weights
from svmgui.analysis.inspection import ON_MARGIN, Inspection, norm_of
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit

_ENOUGH_TO_FIX_A_LINE = 3  # points on the margins


def summary(fit: Fit, m: int, inspection: Inspection | None) -> str:
    """Of machine m. An opened model has no inspection, and so no objectives."""
    model = fit.model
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
