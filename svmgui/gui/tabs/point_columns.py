"""What the Points table calls a machine's measures of a point."""

from typing import NamedTuple

import numpy as np

from svmgui.document.document import Document


class Measure(NamedTuple):
    """A column's title, its name in a CSV file, and what it is."""

    title: str
    csv_name: str
    tip: str


# Attributes of an Inspection, in the order of the table's model and of its CSV.
FIELDS = (
    "alpha",
    "f",
    "other_score",
    "duel",
    "slack",
    "functional_margin",
    "geometric_margin",
    "roles",
)

_OF_A_MACHINE = {
    "alpha": Measure("α", "alpha", "The point's multiplier: 0 outside the margin, C inside it"),
    "f": Measure("f", "f", "The machine's value at the point"),
    "slack": Measure("ξ", "slack", "The slack, max(0, 1 − y·f)"),
    "functional_margin": Measure("y·f", "functional margin", "The functional margin"),
    "geometric_margin": Measure(
        "y·f/‖w‖", "geometric margin", "The geometric margin: the distance from the boundary"
    ),
    "roles": Measure("role", "role", "Where the point lies, for this machine"),
}
_OF_A_SCORE = _OF_A_MACHINE | {
    "alpha": Measure("α", "alpha", "The sum of the point's multipliers in this class's duels"),
    "f": Measure("score", "score", "This class's score at the point"),
    "other_score": Measure(
        "other",
        "other score",
        "The score of the point's own class; for this class's points, the highest other score",
    ),
    "duel": Measure("duel", "duel", "(score − other) / 2"),
    "slack": Measure("ξ", "slack", "The slack, max(0, 1 − y·duel)"),
    "functional_margin": Measure("y·duel", "functional margin", "The functional margin"),
    "geometric_margin": Measure(
        "distance",
        "geometric margin",
        "The geometric margin: the distance from the duel's boundary",
    ),
}


# Weston-Watkins has more measures than fit in sight, so the score's arithmetic comes later.
_SCORE_ORDER = (
    "alpha",
    "functional_margin",
    "slack",
    "f",
    "other_score",
    "duel",
    "geometric_margin",
    "roles",
)
_WITHOUT_TRAINING_POINTS = ("alpha", "f")


def measures_of(document: Document) -> dict[str, Measure]:
    """Those of FIELDS that can be known of the document's machines, in the order shown."""
    classes = len(document.model.classes) if document.model else np.count_nonzero(document.counts)
    measures = _OF_A_MACHINE
    if document.settings.strategy_for(int(classes)).is_joint:
        measures = {name: _OF_A_SCORE[name] for name in _SCORE_ORDER}
    if document.model:
        return {name: measures[name] for name in _WITHOUT_TRAINING_POINTS}
    return measures
