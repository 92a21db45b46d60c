"""What the canvas is asked to show of a model."""

from typing import NamedTuple

VIEWS = {"regions": "Regions", "votes": "Votes", "probability": "Probability", "compare": "Compare"}


class Look(NamedTuple):
    view: str = "regions"
    focus: int | None = None  # the class whose votes or probability are shaded; None: the winner's
    machine: int | None = None  # the machine that is shown alone
    margins: bool = True
    support: bool = True
    ambiguity: bool = True
