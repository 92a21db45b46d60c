"""Precision against recall for one of two classes, as the threshold moves."""

import re
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.calibration import HeldOut
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import refused, with_plain_signs

_SHARE = re.compile(r"\s*(?:catch\s*)?(\d+[.,]?\d*|[.,]\d+)\s*(%?)\s*", re.IGNORECASE)


class TradeOff(NamedTuple):
    """An entry for each out-of-fold value, from the highest down, as if the threshold lay there."""

    levels: Floats  # of f, signed so that the class is on the positive side
    recall: Floats
    precision: Floats
    members: int  # of the class

    def at_level(self, level: float) -> tuple[float, float] | None:
        """The recall and precision of naming all above it. None if that names no point."""
        named = int(np.count_nonzero(self.levels > level))
        return (float(self.recall[named - 1]), float(self.precision[named - 1])) if named else None

    def precision_at(self, share: float) -> float:
        """Where `min_recall` puts the threshold, which allows for one new point of the class."""
        recall = min(share * (self.members + 1) / self.members, 1)
        return float(self.precision[self.recall.searchsorted(recall - 1e-9)])


def trade_off(held: HeldOut, wanted: int) -> TradeOff:
    """For class 0 or 1, from the same values that place the threshold."""
    own, others = held.duels.of_pair(wanted, 1 - wanted)
    values = np.concatenate([own, others])
    order = np.argsort(-values)
    ends = np.append(np.flatnonzero(np.diff(values[order])), len(order) - 1)
    caught = np.cumsum(order < len(own))[ends]
    return TradeOff(values[order][ends], caught / len(own), caught / (ends + 1), len(own))


def parse_share(text: str) -> float:
    """0.9 from "catch 90%", "90%", "90" or "0.9"."""
    if found := _SHARE.fullmatch(with_plain_signs(text)):
        number = float(found[1].replace(",", "."))
        share = round(number / 100, 12) if found[2] or number > 1 else number
        if 0 < share <= 1:
            return share
    raise refused("The share to catch must be above 0 and up to 100%, not {text!r}.", text=text)
