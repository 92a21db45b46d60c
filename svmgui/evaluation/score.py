"""How good a model is. Tuning, comparison, hints and every report use this one definition."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmgui.analysis.rounding import percent
from svmgui.core.fitting.dataset import Dataset, class_weights
from svmgui.core.fitting.groups import independent_rows
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import joined, joined_names, later, plural, tr

METRICS = ("accuracy", "balanced", "auc", "log-loss")  # that a search can tune for
UNCONVERGED_FOLDS = later("The fit of a fold did not converge, so the figure is not the optimum's.")
_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
_BRIEF = {  # by the weighting
    "": "{score}%",
    "balanced": later("{score}% (balanced)"),
    "weighted": later("{score}% (weighted)"),
}
_WITH_INTERVAL = {
    "": later("{score}% ({low}–{high}%)"),
    "balanced": later("{score}% (balanced; {low}–{high}%)"),
    "weighted": later("{score}% (weighted; {low}–{high}%)"),
}


@dataclass(frozen=True, eq=False)
class Outcome:
    """How a model did on some points. The labels are indices, below `classes`."""

    classes: int
    truth: Ints
    predicted: Ints
    probabilities: Floats | None = None  # (classes, n)

    @property
    def accuracy(self) -> float:
        """The share of right answers. Every point counts alike, unlike in a `Score`."""
        return float(np.mean(self.truth == self.predicted))

    @cached_property
    def confusion(self) -> Ints:
        """The number of points for each [true class, predicted class]."""
        cells = np.bincount(self.truth * self.classes + self.predicted, minlength=self.classes**2)
        return cells.reshape(self.classes, self.classes)

    @property
    def precision(self) -> Floats:
        """The share of each class's predictions that are right, or NaN if it has none."""
        return _share(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """The share of each class's points that are found, or NaN if it has none."""
        return _share(self.confusion.diagonal(), self.confusion.sum(axis=1))

    @property
    def log_loss(self) -> float:
        """The mean of -ln P(true class)."""
        return float(-np.log(np.maximum(self._own, np.finfo(float).eps)).mean())

    @property
    def brier(self) -> float:
        """The squared error summed over the classes; for two, that of one class, as is usual."""
        total = np.mean((self._chances**2).sum(axis=0) - 2 * self._own + 1)
        return float(total / 2 if self.classes == 2 else total)

    def reliability(self, bins: int = 10) -> tuple[Floats, Floats, Ints]:
        """For each occupied bin: the mean stated probability, how often it came true, and how many.

        Every class's probability at every point counts; of two classes, the positive one's.
        """
        shown = np.arange(self.classes)[1 if self.classes == 2 else 0 :]
        stated, happened = self._chances[shown].ravel(), (self.truth == shown[:, None]).ravel()
        place = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], stated)
        sizes = np.bincount(place)
        mean_stated = _share(np.bincount(place, stated), sizes)
        came_true = _share(np.bincount(place, happened), sizes)
        return mean_stated[sizes > 0], came_true[sizes > 0], sizes[sizes > 0]

    def roc(self, k: int) -> tuple[Floats, Floats, float] | None:
        """False and true positive rates of class k against the rest, and the area under them."""
        order = np.argsort(-self._chances[k])
        ends = np.append(np.flatnonzero(np.diff(self._chances[k, order])), len(order) - 1)
        hits = np.cumsum(self.truth[order] == k)[ends]
        false_alarms = ends + 1 - hits
        if not hits[-1] or not false_alarms[-1]:
            return None
        x, y = (np.append(0, counts) / counts[-1] for counts in (false_alarms, hits))
        return x, y, float(np.trapezoid(y, x))

    @property
    def _chances(self) -> Floats:
        assert self.probabilities is not None
        return self.probabilities

    @property
    def _own(self) -> Floats:
        return self._chances[self.truth, np.arange(len(self.truth))]


def _share(part: np.ndarray, whole: np.ndarray) -> Floats:
    return np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)


class Score(NamedTuple):
    """The accuracy when each point counts as much as it does in training."""

    value: float
    weighting: str  # as `weighting_of` gives it
    points: float  # the number of independent, equal points that the scored ones are worth
    baseline: float  # the score of always naming the largest class, under the same weights
    on_new_subjects: bool = False  # no scored point was of a subject that its model had seen
    copies: int = 0  # rows that were held out together with the row that they copy
    seen: int = 0  # test rows that copy a training row
    known: int = 0  # test rows that share a subject with a training row
    untested: tuple[str, ...] = ()  # the classes that had no point to score
    converged: bool = True  # every fit that gave the predictions

    def __str__(self) -> str:
        return self._qualified(tr(_BRIEF[self.weighting], score=percent(self.value, 1)))

    def _qualified(self, figure: str) -> str:
        if self.on_new_subjects:
            figure = tr("{score} on new subjects", score=figure)
        if self.untested:
            figure = plural(
                "{score} without {count} class",
                "{score} without {count} classes",
                len(self.untested),
                score=figure,
            )
        return figure

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval round the score."""
        return wilson_interval(self.value, self.points)

    @property
    def beats_guessing(self) -> bool:
        """Whether the whole interval lies above the baseline."""
        low, _ = self.interval
        return low > self.baseline

    def with_interval(self) -> str:
        """The score with its interval, such as "96.1% (92.1–98.1%)"."""
        low, high = (percent(end, 1) for end in self.interval)
        score = percent(self.value, 1)
        return self._qualified(tr(_WITH_INTERVAL[self.weighting], score=score, low=low, high=high))

    def in_full(self) -> str:
        """The score with its interval and the baseline."""
        baseline = percent(self.baseline, 1)
        return tr(
            "{score}; always naming the largest class gives {baseline}%",
            score=self.with_interval(),
            baseline=baseline,
        )

    def notes(self) -> str:
        """Sentences on rows that were not scored one by one, and on fits that fell short."""
        copies = plural(
            "{count:,} row is a copy of another row, and stays in the same fold.",
            "{count:,} rows are copies of other rows, and stay in the same folds.",
            self.copies,
        )
        known = plural(
            "{count:,} test row repeats a subject from training, so the figure flatters.",
            "{count:,} test rows repeat a subject from training, so the figure flatters.",
            self.known,
        )
        seen = plural(
            "{count:,} test row is a copy of a training row, so the figure flatters.",
            "{count:,} test rows are copies of training rows, so the figure flatters.",
            self.seen,
        )
        untested = tr(
            "The figure leaves out {classes}, since a test needs two independent examples.",
            classes=joined_names(self.untested),
        )
        notes = {copies: self.copies, known: self.known, seen: self.seen, untested: self.untested}
        notes[tr(UNCONVERGED_FOLDS)] = not self.converged
        return joined(*(note for note, applies in notes.items() if applies))


def wilson_interval(share: float, points: float) -> tuple[float, float]:
    """The 95% interval of a share that was seen among so many points."""
    doubt = _Z**2 / points
    centre = (share + doubt / 2) / (1 + doubt)
    reach = math.sqrt(doubt * max(share * (1 - share), 0) + doubt**2 / 4) / (1 + doubt)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)


def weighting_of(settings: Settings) -> str:
    """How a score counts the classes: "balanced", "weighted", or "" if all points are equal."""
    weights = settings.class_weight
    if isinstance(weights, str):
        return "balanced"
    return "weighted" if weights and set(weights.values()) != {1.0} else ""


def counted_weights(data: Dataset, settings: Settings) -> Floats:
    """How much each point counts in a score: its own weight times its class's."""
    totals = np.where(data.counts, data.totals, 1)
    weights = class_weights(data.classes, totals, settings)[data.labels]
    return weights if data.weights is None else weights * data.weights


def score_of(
    data: Dataset, predicted: Ints, settings: Settings, groups: Ints | None = None
) -> Score:
    """Score `predicted`, which has a class for each point. The interval counts the `groups`."""
    weights = counted_weights(data, settings)
    totals = np.bincount(data.labels, weights)
    hits = np.bincount(data.labels, weights * (predicted == data.labels))
    value, baseline = float(hits.sum() / totals.sum()), float(totals.max() / totals.sum())
    return Score(value, weighting_of(settings), independent_rows(weights, groups), baseline)


def held_out_score(data: Dataset, held: Flags, predicted: Ints, settings: Settings) -> Score:
    """Score the rows that were `held` out in folds. `predicted` has an entry for every row."""
    scored, groups = data.subset(held), data.groups
    score = score_of(scored, predicted[held], settings, None if groups is None else groups[held])
    has_subjects = data.subjects is not None
    return score._replace(
        on_new_subjects=has_subjects,
        copies=0 if has_subjects else int(len(data.labels) - data.group_counts.sum()),
        untested=tuple(map(str, data.classes[scored.counts == 0])),
    )
