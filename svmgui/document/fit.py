"""A document with its model, and how one fit follows from the last."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.pipeline import described
from svmgui.core.fitting.threshold import KeptFolds, at_operating_point
from svmgui.core.fitting.training import train
from svmgui.core.fitting.warm_start import after_edit
from svmgui.core.machines import REST
from svmgui.core.model import Model
from svmgui.core.strategies import STRATEGIES
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.duels import Duel, duel_document, duels_of
from svmgui.evaluation.hints import Hint, hint_for
from svmgui.evaluation.score import Score, score_of
from svmgui.exports.rows import Classified, classified
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import refused, tr
from svmgui.runtime.watch import Watch

_FITS_FOR_A_THRESHOLD = 6  # the model, and the five folds that place it


@dataclass(frozen=True, eq=False)
class Fit:
    """A document with its model."""

    document: Document
    model: Model
    predicted: Ints | None = None  # for the training points, or all that are shown with a model
    effort: float = 0.0  # about the seconds that a fit from nothing takes, by counted work
    token: object = field(default_factory=object)  # the same after calibration
    working_pair: Ints | None = None  # in a replay of SMO, the training rows of the last step
    folds: KeptFolds = field(default_factory=KeptFolds)  # the same while the machines are
    classified: Classified | None = None  # the document's unlabelled rows

    @property
    def whole_effort(self) -> float:
        """The `effort`, plus that of placing the threshold if the threshold is moved."""
        return self.effort * (_FITS_FOR_A_THRESHOLD if self.model.settings.min_recall else 1)

    @cached_property
    def data(self) -> Dataset | None:
        """The training set, or None for an opened model file."""
        training = self.document.training
        if training and self.document.has_duels:  # only the model has the planes
            return replace(training.data, plane=self.model.plane)
        return training and training.data

    @property
    def classes(self) -> list[int]:
        """The document's index of each of the model's classes."""
        training = self.document.training
        return training.classes.tolist() if training else list(range(len(self.model.classes)))

    @property
    def infos(self) -> list[ClassInfo]:
        """The name and style of each of the model's classes."""
        return [self.document.classes[k] for k in self.classes]

    @cached_property
    def score(self) -> Score:
        """The model's score on the training points."""
        assert self.data is not None and self.predicted is not None
        return score_of(self.data, self.predicted, self.model.settings)

    def test_score(self, watch: Watch) -> Score:
        """Score the test points. A point of a class that the model never saw counts as an error."""
        document, test = self.document, self.document.test
        predicted = np.array(self.classes)[self.model.predict(document.X[test], watch)]
        points, groups = document.all_points, document.all_points.groups
        if groups is None:
            return score_of(points.subset(test), predicted, document.settings)
        score = score_of(points.subset(test), predicted, document.settings, groups[test])
        seen = int(np.isin(groups[test], groups[~test]).sum())
        if points.subjects is None:
            return score._replace(seen=seen)
        are_new = not seen and document.own_cells.take(test).names_every_subject
        return score._replace(on_new_subjects=are_new, known=seen)

    def hint(self, validated: Score | None) -> Hint | None:
        """Say what is plainly off, if anything. A hint's rows are those of the training set."""
        training = self.document.training
        lines = self.document.lines
        if training is None or self.predicted is None:
            return None
        lines = None if lines is None else lines[training.rows]
        return hint_for(self.model, training.data, self.predicted, validated, lines)

    def answer(self, point: tuple[float, float]) -> str:
        """Return the name of the class that is predicted at the point."""
        return self.infos[self.model.predict(np.array([point]))[0]].name

    def machine_names(self) -> list[str]:
        """Name each machine, as in "A vs B", with the positive class first."""
        if self.model.strategy.is_joint:
            return [tr("Score of {name}", name=info.name) for info in self.infos]
        names = [info.name for info in self.infos]
        return [
            tr("{name} vs the rest", name=names[a])
            if b == REST
            else tr("{first} vs {second}", first=names[a], second=names[b])
            for a, b in self.model.machines.sides.tolist()
        ]

    def of_duel(self, duel: Duel) -> "Fit":
        """Return one duel of a model that has a plane for each, as a fit of two classes."""
        m = duels_of(self.document).index(duel)
        model = self.model.only(m)
        document = duel_document(self.document, duel, model.plane)
        if self.data is None or document.training is None:
            return Fit(document, model)
        rows = self.data.members(self.model.machines.sides[m]).searchsorted(model.machines.rows)
        machines = model.machines._replace(rows=rows)
        model = replace(model, settings=document.training.settings, machines=machines)
        return fit_of(document, model, Watch())

    def calibrated(self, watch: Watch) -> "Fit":
        """Add probabilities, if there are training points. This can be slow."""
        if self.model.platt is not None or self.data is None:
            return self
        return replace(self, model=calibrate(self.data, self.model, watch))

    def with_sigmoids_of(self, earlier: Model | None) -> "Fit":
        """Borrow the sigmoids of an earlier model that is alike. That is rough, and for drafts."""
        model = self.model
        if model.platt is not None or earlier is None or earlier.platt is None:
            return self
        if not np.array_equal(model.classes, earlier.classes) or model.strategy != earlier.strategy:
            return self
        unshifted = replace(model.shifted(0.0), platt=earlier.shifted(0.0).platt)
        return replace(self, model=replace(model, platt=unshifted.shifted(model.shift).platt))


def fit_document(document: Document, watch: Watch, before: Fit | None = None) -> Fit:
    """Fit the document's model, doing again only what differs from the fit `before`."""
    if before and before.document is document:
        return before
    if document.model:
        return Fit(
            document, document.model, classified=_classified(document, document.model, watch)
        )
    if document.training is None:
        raise refused("Training needs points of at least two classes.")
    data = document.training.data
    settings = document.training.settings
    earlier = before.data if before and np.array_equal(before.model.classes, data.classes) else None
    if before and earlier and _same_machines(before, document):
        model = replace(before.model, settings=settings)
        folds = before.folds
        effort = before.effort
    else:
        warm = None
        if before and earlier and not (data.has_duels or earlier.has_duels):
            warm = after_edit(before.model, earlier, data)
        elif before and earlier and _same_planes(before.document, document):
            data = earlier
        watch.take_effort()
        across, up, _ = document.columns
        model = described(train(data, settings, watch, warm), data, (across, up))
        folds = KeptFolds()
        effort = watch.take_effort()
        if before and earlier and settings == before.model.settings:  # a warm start hides the cost
            growth = len(data.X) / len(earlier.X)
            effort = max(effort, before.effort * min(growth, growth**2))
    model = at_operating_point(data, model, watch, folds)
    return replace(fit_of(document, model, watch, effort), folds=folds)


def fit_of(document: Document, model: Model, watch: Watch, effort: float = 0.0) -> Fit:
    """Make a fit from a model that was trained on the document's points, under any settings."""
    assert document.training is not None
    predicted = model.predict(document.training.data.X, watch)
    return Fit(document, model, predicted, effort, classified=_classified(document, model, watch))


def _classified(document: Document, model: Model, watch: Watch) -> Classified | None:
    rows = document.unlabelled
    return None if rows is None else classified(model, rows, watch)


def _same_planes(before: Document, after: Document) -> bool:
    """Whether the planes that were learned for the duels of one document serve the other."""
    return before.plane is after.plane and before.same_points(after)


def _same_machines(before: Fit, document: Document) -> bool:
    """Whether the edit only reads the same machines anew, as a tie rule or a threshold does."""
    assert document.training is not None
    old, new = before.model.settings, document.training.settings
    alike = STRATEGIES[old.strategy].is_pairwise and STRATEGIES[new.strategy].is_pairwise
    old = replace(old, tie_break=new.tie_break, min_recall=new.min_recall)
    old = replace(old, strategy=new.strategy if alike else old.strategy)
    return old == new and document.same_points(before.document)
