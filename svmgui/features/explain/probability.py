"""Why the label of a point need not be its most probable class."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from svmgui.analysis.explanation import Explanation
from svmgui.runtime.language import later, tr


class _Reason(NamedTuple):
    """A reason in two wordings. The second is for when another class is more probable."""

    alone: str
    against_likelier: str


_FLAT = _Reason(
    later(
        "The class comes from f. The probabilities are just each class's share of the "
        "points, since f says nothing about them."
    ),
    later(
        "{likelier} is more probable, but the class comes from f. The probabilities "
        "are just each class's share of the points."
    ),
)
_FLAT_WEIGHTED = _Reason(
    later(
        "The class comes from f, which the class weights move. The probabilities are "
        "just each class's share of the points."
    ),
    later(
        "{likelier} is more probable, but the class comes from f, which the class "
        "weights move. The probabilities are just each class's share of the points."
    ),
)
_FLAT_MOVED = _Reason(
    later(
        "The class comes from f and the moved threshold. The probabilities are just "
        "each class's share of the points."
    ),
    later(
        "{likelier} is more probable, but the class comes from f and the moved "
        "threshold. The probabilities are just each class's share of the points."
    ),
)
_TURN = _Reason(
    later("The sign of f gives {name} wherever its probability is over {percent:.3g}%."),
    later(
        "{likelier} is more probable, but the sign of f gives {name} wherever its "
        "probability is over {percent:.3g}%."
    ),
)
_TURN_WEIGHTED = _Reason(
    later("The class weights give {name} wherever its probability is over {percent:.3g}%."),
    later(
        "{likelier} is more probable, but the class weights give {name} wherever its "
        "probability is over {percent:.3g}%."
    ),
)
_TURN_MOVED = _Reason(
    later("The moved threshold gives {name} wherever its probability is over {percent:.3g}%."),
    later(
        "{likelier} is more probable, but the moved threshold gives {name} wherever "
        "its probability is over {percent:.3g}%."
    ),
)
_STRATEGY = _Reason(
    later("The strategy picks the class."),
    later("{likelier} is more probable, but the strategy picks the class."),
)
_STRATEGY_WEIGHTED = _Reason(
    later(
        "The class weights and the strategy pick the class. The probabilities ignore the weights."
    ),
    later(
        "{likelier} is more probable, but the class weights and the strategy pick the "
        "class. The probabilities ignore the weights."
    ),
)


def probability_note(explanation: Explanation, names: Sequence[str], *, weighted: bool) -> str:
    """Return the sentence that says why, or "" if label and probability have no cause to differ.

    `names` are those of the classes, and `weighted` says whether their costs differ.
    """
    platt, likelier = explanation.platt, explanation.likelier
    moved = explanation.shift != 0
    is_tilted = (weighted or moved) and len(names) == 2
    if platt is None or (likelier is None and not is_tilted):
        return ""
    slope, offset = platt[0]
    values: dict[str, object] = {}
    if not platt[:, 0].any():
        reason = _FLAT_MOVED if moved else _FLAT_WEIGHTED if weighted else _FLAT
    elif len(names) == 2 and slope > 0:
        reason = _TURN_MOVED if moved else _TURN_WEIGHTED if weighted else _TURN
        # The label turns at f = 0, where the second class has P = sigmoid(offset).
        odds = math.exp(-abs(offset))
        values["name"] = names[1] if offset <= 0 else names[0]
        values["percent"] = 100 * odds / (1 + odds)
    else:
        reason = _STRATEGY_WEIGHTED if weighted else _STRATEGY
    if likelier is None:
        return tr(reason.alone, **values)
    return tr(reason.against_likelier, likelier=names[likelier], **values)
