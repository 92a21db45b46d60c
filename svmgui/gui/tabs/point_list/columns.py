"""What the Points table calls a machine's measures of a point."""

from typing import NamedTuple

import numpy as np

from svmgui.analysis.formula import COORDINATES
from svmgui.document.document import Document
from svmgui.runtime.language import later, tr


class PointMeasure(NamedTuple):
    """A column's title, its name in a CSV file (if it is written there), and what it is.

    The title and the tip are translated where they are shown. The CSV name never is.
    """

    title: str
    csv_name: str | None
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
    "targets",
    "roles",
)
# Columns of the model: the two coordinates, the class, FIELDS, and then the details.
CLASS = 2
ROLE = CLASS + len(FIELDS)
LABEL = CLASS + 1 + FIELDS.index("targets")
ALPHA = CLASS + 1 + FIELDS.index("alpha")

_OF_A_MACHINE = {
    "targets": PointMeasure(
        "y", None, later("The label, +1 or −1, with the mark of the point's class")
    ),
    "alpha": PointMeasure(
        "α", "alpha", later("The point's multiplier: 0 outside the margin, C inside it")
    ),
    "functional_margin": PointMeasure("y·f", "functional margin", later("The functional margin")),
    "geometric_margin": PointMeasure(
        "y·f/‖w‖", "geometric margin", later("The geometric margin: the distance from the boundary")
    ),
    "slack": PointMeasure("ξ", "slack", later("The slack, max(0, 1 − y·f)")),
    "f": PointMeasure("f", "f", later("The machine's value at the point")),
    "roles": PointMeasure(later("role"), "role", later("Where the point lies, for this machine")),
}
_OF_A_SCORE = _OF_A_MACHINE | {
    "alpha": PointMeasure(
        "α", "alpha", later("The sum of the point's multipliers in this class's duels")
    ),
    "f": PointMeasure(later("score"), "score", later("This class's score at the point")),
    "other_score": PointMeasure(
        later("other"),
        "other score",
        later(
            "The score of the point's own class; for this class's points, the highest other score"
        ),
    ),
    "duel": PointMeasure(later("duel"), "duel", later("(score − other) / 2")),
    "slack": PointMeasure("ξ", "slack", later("The slack, max(0, 1 − y·duel)")),
    "functional_margin": PointMeasure(
        later("y·duel"), "functional margin", later("The functional margin")
    ),
    "geometric_margin": PointMeasure(
        later("distance"),
        "geometric margin",
        later("The geometric margin: the distance from the duel's boundary"),
    ),
}
_LONGEST_SYMBOL = 12  # characters
_WITHOUT_TRAINING_POINTS = ("targets", "alpha", "f")


def measures_of(document: Document) -> dict[str, PointMeasure]:
    """Those of FIELDS that can be known of the document's machines, in the order shown."""
    classes = len(document.model.classes) if document.model else np.count_nonzero(document.counts)
    measures = _OF_A_MACHINE
    if document.settings.strategy_for(int(classes)).is_joint:
        measures = _OF_A_SCORE
    if document.model:
        return {name: measures[name] for name in _WITHOUT_TRAINING_POINTS}
    return measures


def axis_titles(document: Document) -> tuple[str, str]:
    """The columns' names, unless they say nothing, or take the letter that is the label's."""
    across, up, _ = document.columns
    if document.has_mixed_axes:  # their names are ours, and are stored in English
        return tr(across), tr(up)
    are_bare = (across.lower(), up.lower()) in (("x", "y"), ("x1", "x2"))
    return COORDINATES if are_bare else (across, up)


def symbols_of(document: Document) -> tuple[str, str]:
    """For a formula: the axes' titles if they are short words, and otherwise x₁ and x₂."""
    titles = axis_titles(document)
    are_words = all(
        title.isidentifier() and len(title) <= _LONGEST_SYMBOL and title not in ("y", "f", "w", "b")
        for title in titles
    )
    return titles if are_words and not any(document.log_axes) else COORDINATES
