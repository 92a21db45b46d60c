"""A cross-validated score over a grid of C (or ν) and one parameter of the kernel.

`empty_grid` lays the grid out, and `search` fills it in. A Measure keeps the out-of-fold answers
of every cell, so that the best cell's optimism can be found by resampling, with no more fits.
`tune` is the whole search as `svmgui.tune` offers it in Python.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any

import numpy as np

from svmgui.analysis.nu import highest_nu
from svmgui.analysis.rounding import percent
from svmgui.core.fitting.axes.choose import learned_duel_planes, on_one_plane
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.groups import NEVER, numbered, rarest_classes
from svmgui.core.fitting.training import train
from svmgui.core.fitting.warm_start import WarmStart
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.estimator import SVM, task_of, warn_of_idle, warn_of_no_convergence
from svmgui.evaluation.score import METRICS, Score, counted_weights, held_out_score, score_of
from svmgui.evaluation.validation import FOLDS, FoldModel, fold_data, for_folds, verdict_on
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import in_english, joined, later, plural, refused, tr
from svmgui.runtime.watch import Watch

DEFAULT_C = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
_NU_SHARES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9)  # of the largest ν allowed
DEFAULT_GAMMA = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
DEFAULT_DEGREE = (1, 2, 3, 4, 5, 6)
_MOST_DRAWS, _FEWEST_DRAWS = 400, 20
_DRAWN_POINTS = 500_000  # over all draws: with many points, each draw says more
_REACH = 1.0  # in cells: how far a cell's neighbours count
_NO_ACCURACIES = ("auc", "log-loss")
_TITLES = {  # by the metric, or else by the weighting
    "accuracy": later("Cross-validated accuracy, %"),
    "balanced": later("Cross-validated balanced accuracy, %"),
    "weighted": later("Cross-validated weighted accuracy, %"),
    "auc": later("Cross-validated ROC area, %"),
    "log-loss": later("Cross-validated log loss"),
}


@dataclass(frozen=True, eq=False)
class Tuning:
    """scores[i, j] is the metric for costs[i] and values[j]. NaN if not yet known, or refused."""

    cost: str  # the setting that the rows vary: "C" or "nu"
    costs: tuple[float, ...]
    parameter: str | None  # "gamma", "degree", or None for the linear kernel
    values: tuple[float, ...]
    metric: str | None  # one of METRICS, or None for the accuracy under the class weights
    scores: Floats
    accuracy: Floats  # the same, unless the metric is no accuracy: then under the class weights
    converged: Flags  # whether the fits of all the cell's folds did
    guessing: Score  # of always naming the largest class
    expected: float = math.nan  # the best cell's metric on new data, without the optimism
    expected_interval: tuple[float, float] = (math.nan, math.nan)  # at 95%
    expected_accuracy: Score | None = None  # corrected in the same way; None until the search ends

    def cell(self, i: int, j: int) -> dict[str, Any]:
        """The settings that this cell tries."""
        row = {self.cost: self.costs[i]}
        return row | {self.parameter: self.values[j]} if self.parameter else row

    def choose(self, scores: Floats) -> Ints:
        """For each row of (draws, cells) scores, the middle of its plateau."""
        if self.metric == "log-loss":
            top = np.fmin.reduce(scores, axis=1, keepdims=True)
            variance = top  # roughly, of one point's loss
        else:
            top = np.fmax.reduce(scores, axis=1, keepdims=True)
            variance = top * (1 - top)
        error = np.sqrt(np.maximum(variance / self.guessing.points, 1e-18))
        hardness = self.costs if self.cost == "C" else [-nu for nu in self.costs]
        return plateau_middles(np.abs(scores - top) / error, hardness, self.values)

    @property
    def best_cell(self) -> tuple[int, int]:
        """The middle of the plateau: of the cells within a standard error of the top score."""
        return divmod(int(self.choose(self.scores.reshape(1, -1))[0]), len(self.values))

    @property
    def best(self) -> dict[str, float]:
        """The settings of the best cell, for `set_params`."""
        return self.cell(*self.best_cell)

    @property
    def title(self) -> str:
        """What the cells hold."""
        return grid_title(self.metric, self.guessing.weighting)

    def number(self, score: float, decimals: int) -> str:
        """A cell's text: per cent with so many decimals, or a log loss with as many digits."""
        if math.isnan(score):
            return ""
        is_loss = self.metric == "log-loss"
        return f"{score:.{decimals + 2}f}" if is_loss else percent(score, decimals)

    def describe(self, score: float) -> str:
        """A cell's score in words."""
        if self.metric == "log-loss":
            return tr("log loss {score:.3f}", score=score)
        if self.metric == "auc":
            return tr("ROC area {area}%", area=percent(score, 1))
        return self.guessing._replace(value=score).with_interval()

    def caution(self) -> str:
        """A sentence on the cells whose fits fell short, if there are any."""
        if self.converged.all():
            return ""
        return plural(
            "A fit did not converge in {count} cell, so its score is not the optimum's.",
            "A fit did not converge in {count} cells, so their scores are not the optimum's.",
            int(np.count_nonzero(~self.converged)),
        )

    def outlook(self, settings: Settings) -> str:
        """What to expect of the best cell on new data, once the search has ended."""
        assert self.expected_accuracy is not None
        accuracy = verdict_on(self.expected_accuracy, settings)
        notes = joined(self.expected_accuracy.notes(), self.caution())
        if self.metric not in _NO_ACCURACIES:
            return joined(tr("Expect on new data: {accuracy}.", accuracy=accuracy), notes)
        low, high = (self.number(end, 1) for end in self.expected_interval)
        outlook = tr(
            "Expect on new data: {score} ({low}–{high}), and accuracy {accuracy}.",
            score=self.describe(self.expected),
            low=low,
            high=high,
            accuracy=accuracy,
        )
        return joined(outlook, notes)


def grid_title(metric: str | None, weighting: str) -> str:
    """What the cells of a search hold, under the `weighting_of` its settings."""
    return tr(_TITLES[metric or weighting or "accuracy"])


def tune(
    svm: SVM,
    X: Any,
    y: Any,
    *,
    C: Sequence[float] | None = None,
    nu: Sequence[float] | None = None,
    gamma: Sequence[float] | None = None,
    degree: Sequence[int] | None = None,
    groups: Any = None,
    sample_weight: Any = None,
    folds: int = FOLDS,
    metric: str | None = None,
) -> Tuning:
    """Cross-validate `svm`'s settings over C and gamma (or degree, for the polynomial kernel).

    ν is searched in C's place if `nu` is given, or if `svm` has one.
    `metric` is "accuracy", "balanced", "auc" or "log-loss"; None is the accuracy under the class
    weights. The result has `scores`, of shape (len(C), len(gamma)); `best`, for `svm.set_params`;
    and `expected`, the best cell's score on new data. `svm` itself is left as it is.
    `groups`, `sample_weight` and `folds` are as in `cross_validate`.
    """
    data, settings, _ = task_of(svm, X, y, sample_weight, groups)
    if gamma is not None:
        warn_of_idle(["gamma"], settings, stacklevel=2)
    grid = empty_grid(data, settings, C, gamma, degree, metric, nu)
    found = search(data, settings, grid, Watch(), folds)
    if caution := found.caution():
        warn_of_no_convergence(in_english(caution))
    return found


def empty_grid(
    data: Dataset,
    settings: Settings,
    C: Sequence[float] | None = None,
    gamma: Sequence[float] | None = None,
    degree: Sequence[int] | None = None,
    metric: str | None = None,
    nu: Sequence[float] | None = None,
) -> Tuning:
    """A grid with no scores, ready for `search`. An axis that is not given gets a wide default.

    The rows are values of ν if some are given, or if the settings have one.
    """
    if metric not in (None, *METRICS):
        raise SvmguiError(f"metric must be None or one of {', '.join(METRICS)}, not {metric!r}.")
    if gamma is not None and degree is not None:
        raise SvmguiError("Tune gamma or degree, not both at once.")
    used = settings.kernel_parameters
    if degree is not None and "degree" not in used:
        raise SvmguiError(
            "Only the polynomial kernel, or a formula with one, has a degree to tune."
        )
    # A formula may lack the usual one.
    usual = next((name for name in (settings.kernel_info.tuned, "degree") if name in used), None)
    values: Sequence[float]
    if gamma is None and (degree is not None or usual == "degree"):
        parameter, values = "degree", DEFAULT_DEGREE if degree is None else degree
    else:
        parameter, values = "gamma", _default_gammas(data, settings) if gamma is None else gamma
    cost, costs = _rows(data, settings, C, nu)
    is_tuned = gamma is not None or usual is not None
    values = _checked(settings, parameter, values) if is_tuned else (0.0,)
    scores, accuracy = np.full((2, len(costs), len(values)), np.nan)
    scope = score_of(data, data.labels, _counted_as(metric, settings), data.groups)
    guessing = scope._replace(value=scope.baseline)  # `search` narrows it to the held-out points
    tuned, converged = parameter if is_tuned else None, np.ones(scores.shape, bool)
    return Tuning(cost, costs, tuned, values, metric, scores, accuracy, converged, guessing)


def search(
    data: Dataset, settings: Settings, grid: Tuning, watch: Watch, folds: int = FOLDS
) -> Tuning:
    """Fill in the grid, which another thread may read meanwhile. The result has `expected`."""
    watch.begin(later("Tuning"))
    folded = fold_data(data, folds, settings.seed, watch)
    fold, splits = folded.fold, folded.splits
    settings = for_folds(data, settings)
    cells = {(i, j): replace(settings, **grid.cell(i, j)) for i, j in np.ndindex(grid.scores.shape)}
    rows = np.concatenate([np.flatnonzero(fold == k) for k in range(len(splits))])
    truth, is_held = data.labels[rows], fold != NEVER
    counted, weights = _counted_as(grid.metric, settings), np.zeros(len(fold))
    weights[is_held] = counted_weights(data.subset(is_held), counted)
    sample_weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    ends = np.cumsum([0, *(len(held.labels) for _, held in splits)]).tolist()
    spans = [slice(start, end) for start, end in pairwise(ends)]
    accuracy = Accuracy(truth, weights[rows], spans, len(cells))
    measure: Measure = accuracy
    if grid.metric == "auc":
        measure = RocArea(truth, sample_weights, spans, len(cells), len(data.classes))
    elif grid.metric == "log-loss":
        measure = LogLoss(truth, sample_weights, spans, len(cells))
    folds_done: dict[tuple[int, int], list[int]] = {cell: [] for cell in cells}
    refusals: list[SvmguiError] = []
    refused_cells: set[tuple[int, int]] = set()

    def try_on_all(cell: tuple[int, int]) -> None:
        """Refuse a ν that all the points do not allow. A fold would make do with the nearest."""
        try:
            train(data, cells[cell], watch)
        except SvmguiError as error:
            refusals.append(error)
            refused_cells.add(cell)

    def climb(task: tuple[int, int]) -> None:
        """Fit one column of the grid in one fold, along rising C. Each fit starts from the last."""
        j, k = task
        warm, rising = None, np.argsort(grid.costs).tolist()
        at_once: dict[float, Ints] = {}
        if measure is accuracy and grid.cost == "C":
            with suppress(SvmguiError):  # each cell's own fit will say why
                at_once = folded.predicted_along(k, cells[0, j], sorted(grid.costs), watch)
        for i in rising:
            if (i, j) in refused_cells:
                continue
            cell = i * len(grid.values) + j
            if grid.costs[i] in at_once:
                accuracy.note(cell, k, at_once[grid.costs[i]] == splits[k].held.labels)
            else:
                try:
                    fitted = folded.fit(k, cells[i, j], watch, warm)
                    for each in {accuracy, measure}:
                        each.note(cell, k, each.answers(fitted, watch))
                except SvmguiError as error:
                    refusals.append(error)
                    continue
                if not fitted.model.converged:
                    grid.converged[i, j] = False
                warm = WarmStart(fitted.model)
            folds_done[i, j].append(k)
            if len(folds_done[i, j]) == len(splits):
                grid.accuracy[i, j] = accuracy.score(cell)
                grid.scores[i, j] = measure.score(cell)

    if grid.cost == "nu":
        if data.has_duels:  # or each cell would learn the planes
            data = replace(data, plane=learned_duel_planes(data, watch))
        watch.map(try_on_all, list(cells))
        watch.begin(later("Tuning"))
    watch.map(climb, list(product(range(len(grid.values)), range(len(splits)))))
    if np.isnan(grid.accuracy).all():
        raise refusals[0]
    if np.isnan(grid.scores).all():
        raise refused("The ROC area needs two classes in a fold: use fewer folds.")
    scope = held_out_score(data, is_held, data.labels, counted)
    grid = replace(grid, guessing=scope._replace(value=scope.baseline))
    groups = None if data.groups is None else data.groups[rows]
    with single_threaded():
        return _corrected(grid, measure, accuracy, *bootstrap(truth, groups, settings.seed))


def _rows(
    data: Dataset, settings: Settings, C: Sequence[float] | None, nu: Sequence[float] | None
) -> tuple[str, tuple[float, ...]]:
    """The setting that the grid's rows vary, and its values."""
    if nu is None and settings.nu is None:
        return "C", _checked(settings, "C", DEFAULT_C if C is None else C)
    if C is not None:
        raise SvmguiError(
            "ν takes the place of C, so give values of nu to tune, or set nu to None."
        )
    if nu is None:
        top = highest_nu(data, settings)
        nu = sorted({max(float(f"{share * top:.2g}"), 1e-6) for share in _NU_SHARES})
    return "nu", _checked(settings, "nu", nu)


def _default_gammas(data: Dataset, settings: Settings) -> list[float]:
    """The usual range, moved by powers of ten to suit the spread of the scaled points."""
    X = on_one_plane(data).X
    variance = scaling_for(settings.standardize, X).apply(X).var(axis=1).mean()
    shift = int(np.clip(np.round(np.log10(variance or 1.0)), -90, 90))
    return [float(f"{gamma * 10.0**-shift:.1g}") for gamma in DEFAULT_GAMMA]


def _checked(settings: Settings, name: str, values: Sequence[float]) -> tuple[float, ...]:
    listed = np.ravel(values).tolist()
    if not listed:
        raise SvmguiError(f"There are no values of {name} to try.")
    return tuple(getattr(replace(settings, **{name: value}), name) for value in listed)


class Measure:
    """What a search tunes for: the mean, for each cell, of an out-of-fold answer at each point.

    `truth` has the classes of the held-out points, fold after fold, and `spans` has each fold's
    place in `truth`. `weights` say how much each of those points counts.
    """

    dtype: type = float  # of an answer

    def __init__(self, truth: Ints, weights: Floats, spans: list[slice], cells: int) -> None:
        self.truth = truth
        self.weights = weights
        self.spans = spans
        self._values: np.ndarray = np.zeros((cells, len(truth)), self.dtype)

    def answers(self, fitted: FoldModel, watch: Watch) -> np.ndarray:
        """What a fold's model makes of each of the fold's held-out points."""
        raise NotImplementedError

    def note(self, cell: int, fold: int, answers: np.ndarray) -> None:
        """Keep the answers of the cell's model in this fold."""
        self._values[cell, ..., self.spans[fold]] = answers

    def score(self, cell: int) -> float:
        """The score of a cell, once all of its folds have been noted."""
        return float(self.resampled(np.ones((1, len(self.truth))), [cell])[0, 0])

    def resampled(self, times: Floats, cells: list[int]) -> Floats:
        """The (draws, cells) scores, where draw d counts point i times[d, i] times.

        A score is NaN if its draw has too few points.
        """
        times = times * self.weights
        with np.errstate(invalid="ignore"):
            return times @ self._values[cells].T.astype(float) / times.sum(axis=1, keepdims=True)


class Accuracy(Measure):
    """The share of the weight that is classified correctly."""

    dtype = bool

    def answers(self, fitted: FoldModel, watch: Watch) -> np.ndarray:
        return fitted.predicted(watch) == fitted.split.held.labels

    def score(self, cell: int) -> float:
        hits = np.bincount(self.truth, self.weights * self._values[cell])  # as `score_of` adds them
        return float(hits.sum() / np.bincount(self.truth, self.weights).sum())


class LogLoss(Measure):
    """The mean of -ln P(true class). Every fit is calibrated, which takes five more."""

    def answers(self, fitted: FoldModel, watch: Watch) -> np.ndarray:
        labels = fitted.split.held.labels
        own = fitted.probabilities(watch)[labels, np.arange(len(labels))]
        return -np.log(np.maximum(own, np.finfo(float).eps))


class RocArea(Measure):
    """How often a point of a class outranks one of another: by f, or else by its probability.

    Only points of the same fold are compared, since two folds' machines share no scale. With more
    than two classes it is the mean over each class against the rest.
    """

    def __init__(
        self, truth: Ints, weights: Floats, spans: list[slice], cells: int, classes: int
    ) -> None:
        super().__init__(truth, weights, spans, cells)
        self._ranked = [1] if classes == 2 else list(range(classes))
        self._values = np.zeros((cells, len(self._ranked), len(truth)))

    def answers(self, fitted: FoldModel, watch: Watch) -> np.ndarray:
        return fitted.values(watch) if len(self._ranked) == 1 else fitted.probabilities(watch)

    def resampled(self, times: Floats, cells: list[int]) -> Floats:
        times = times * self.weights
        wins = np.zeros((len(self._ranked), len(times), len(cells)))
        pairs = np.zeros((len(self._ranked), len(times), 1))
        for place, k in enumerate(self._ranked):
            for span in self.spans:
                own = self.truth[span] == k
                own_times, other_times = times[:, span][:, own], times[:, span][:, ~own]
                pairs[place, :, 0] += own_times.sum(axis=1) * other_times.sum(axis=1)
                for column, values in enumerate(self._values[cells, place, span]):
                    beaten = _outranked(values[own], values[~own], other_times)
                    wins[place, :, column] += (own_times * beaten).sum(axis=1)
        with np.errstate(invalid="ignore"):
            return (wins / np.where(pairs, pairs, 1)).sum(axis=0) / (pairs > 0).sum(axis=0)


def _counted_as(metric: str | None, settings: Settings) -> Settings:
    """The settings, with the class weights by which a search for this metric counts accuracy."""
    if metric == "accuracy":
        return replace(settings, class_weight=None)
    return replace(settings, class_weight="balanced") if metric == "balanced" else settings


def _outranked(values: Floats, others: Floats, times: Floats) -> Floats:
    """(draws, values): how many of the others lie below each value. A tie counts a half."""
    order = others.argsort()
    below = np.zeros((len(times), len(others) + 1))
    np.cumsum(times[:, order], axis=1, out=below[:, 1:])
    first = others[order].searchsorted(values, "left")
    last = others[order].searchsorted(values, "right")
    return (below[:, first] + below[:, last]) / 2


def _corrected(
    grid: Tuning, measure: Measure, accuracy: Accuracy, drawn: Floats, left_out: Floats
) -> Tuning:
    """Choose a cell on each bootstrap draw, and score it on the points that the draw left out.

    This is the bias correction of Tsamardinos, Greasidou and Borboudakis (2018).
    """
    known = np.flatnonzero(~np.isnan(grid.scores)).tolist()
    scores = np.full((len(drawn), grid.scores.size), np.nan)
    scores[:, known] = measure.resampled(drawn, known)
    chosen, places = np.unique(grid.choose(scores), return_inverse=True)

    def on_left_out(each: Measure) -> Floats:
        found = each.resampled(left_out, chosen.tolist())[np.arange(len(places)), places]
        return found[~np.isnan(found)]

    score = grid.guessing._replace(value=float(on_left_out(accuracy).mean()))
    expected, interval = score.value, score.interval
    if measure is not accuracy:
        found = on_left_out(measure)
        low, high = np.quantile(found, [0.025, 0.975]).tolist()
        expected, interval = float(found.mean()), (low, high)
    return replace(grid, expected=expected, expected_interval=interval, expected_accuracy=score)


def plateau_middles(shortfalls: Floats, costs: Sequence[float], values: Sequence[float]) -> Ints:
    """For each row of (draws, cells), the cell with the most good neighbours.

    A shortfall is the gap to the top score, in standard errors; the plateau is where it is under
    one. Nothing beyond the grid counts as good. Among equals the smoothest wins: the smallest
    value, and then the smallest cost.
    """
    heights = np.nan_to_num(np.maximum(1 - shortfalls, 0))
    depths = heights @ np.kron(_nearness(costs), _nearness(values))
    depths = np.where(heights > 0, depths.round(9), -1)
    smoothest_first = np.lexsort((np.repeat(costs, len(values)), np.tile(values, len(costs))))
    return smoothest_first[depths[:, smoothest_first].argmax(axis=1)]


def bootstrap(truth: Ints, groups: Ints | None, seed: int) -> tuple[Floats, Floats]:
    """Two of (draws, points): how often each point is drawn, and a weight for those that are not.

    Each class is drawn by itself, and keeps its share on both sides. A group is drawn whole.
    """
    draws = min(max(_DRAWN_POINTS // len(truth), _FEWEST_DRAWS), _MOST_DRAWS)
    if groups is None:
        return _drawn_by_class(truth, draws, seed)
    groups = numbered(groups)
    drawn, left_out = _drawn_by_class(rarest_classes(truth, groups), draws, seed)
    return drawn[:, groups], left_out[:, groups]


def _drawn_by_class(truth: Ints, draws: int, seed: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(seed)
    drawn, left_out = np.zeros((2, draws, len(truth)))
    for k in np.unique(truth):
        rows = np.flatnonzero(truth == k)
        size = len(rows)
        picks = random.integers(size, size=(draws, size)) + size * np.arange(draws)[:, None]
        times = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
        missed = times == 0
        drawn[:, rows] = times
        left_out[:, rows] = missed * (size / np.maximum(missed.sum(axis=1, keepdims=True), 1))
    return drawn, left_out


def _nearness(axis: Sequence[float]) -> Floats:
    """How near each two values of an axis are, by their places in rising order."""
    places = np.argsort(np.argsort(axis))
    return np.exp(-0.5 * ((places[:, None] - places) / _REACH) ** 2)
