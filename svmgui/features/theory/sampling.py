"""An even sample of a machine's points, for the topics that cannot draw them all."""

from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.model import Model
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import tr


class SampledRows(NamedTuple):
    """Some of a machine's training rows, sorted by class."""

    rows: Ints
    out_of: int

    @property
    def note(self) -> str:
        """A sentence that says how many points were kept, or nothing if all of them were."""
        if len(self.rows) == self.out_of:
            return ""
        return tr(
            "These are {count:,} of the {total:,} points, evenly from each class.",
            count=len(self.rows),
            total=self.out_of,
        )


def sample_of(model: Model, data: Dataset, m: int, most: int) -> SampledRows:
    """Pick about `most` of machine m's rows. Each class keeps its share, and at least one row."""
    members = data.members(model.machines.sides[m])
    labels = data.labels[members]
    kept = []
    for k in np.unique(labels):
        own = members[labels == k]
        count = min(max(most * len(own) // len(members), 1), len(own))
        kept.append(own[np.arange(count) * len(own) // count])
    return SampledRows(np.concatenate(kept), len(members))
