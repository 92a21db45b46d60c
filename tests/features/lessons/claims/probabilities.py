"""What each step of "Losses and probabilities" claims."""

import math
import re

import numpy as np
from pytest import approx

from svmgui.core.losses import LOSSES

Z = np.linspace(-2, 3, 501)


def lowest_point(student):
    """The y·f at which the loss in use stops falling."""
    return Z[student.model.settings.loss_info.value(Z).argmin()]


def chances(student):
    return student.user.model.probabilities(student.X)[1]


def stand_ins(student):
    yield from student.workspace.document.signs.values()
    assert len(student.marks.wrong) == (student.margins < 0).sum() > 0
    before = student.model.predict(student.X)
    for loss in LOSSES.values():
        student.use("loss", loss.title)
        assert np.mean(student.model.predict(student.X) == before) > 0.95
    hinge, logistic, squared = (loss.value(Z) for loss in LOSSES.values())
    yield from (hinge.min(), np.max(hinge[Z < 1] + Z[Z < 1]))
    yield np.mean(np.exp(logistic) - np.exp(-Z))
    yield Z[squared.argmin()]
    assert squared == approx((1 - Z) ** 2)


def sparse(student):
    yield lowest_point(student)
    assert not student.alphas[student.margins > 1.01].any()
    yield len(student.marks.free) + len(student.marks.bounded)
    student.use("loss", "Logistic")
    assert student.alphas.all()
    assert not len(student.marks.free) + len(student.marks.bounded)
    yield len(student.alphas)


def too_right(student):
    yield lowest_point(student)
    far = student.X[:, 0].argmax()
    assert student.margins[far] > 1.5
    assert (student.y[student.margins < 0] == student.y[far]).all()
    yield len(student.marks.wrong)
    student.use("loss", "Hinge")
    assert not len(student.marks.wrong)
    student.use("loss", "Squared")
    student.drag(student.X[far], (5, 3))
    assert not len(student.marks.wrong)


def penalty(student):
    def shown():
        return float(re.search(r"λ = 1/\(2C\) = ([\d.]+)", student.panel.facts.text())[1])

    C = student.model.settings.C
    strength = shown()
    yield from (2 * C * strength, 1 / (C * strength), C, strength)
    width = student.width
    student.use("C", C / 10)
    assert shown() == approx(10 * strength)
    assert student.width > 1.2 * width


def no_fixed_scale(student):
    before = student.f(student.workspace.probe)
    classes = student.model.predict(student.X)
    yield before
    yield student.use("C", 0.01)
    yield math.ceil(student.f(student.workspace.probe))
    assert np.mean(student.model.predict(student.X) == classes) > 0.95


def sigmoid(student):
    heights = [np.mean(item.getData()[1]) for item in scattered(student)]
    yield from np.round(heights, 1)
    before = chances(student)
    spread = student.margins.std()
    yield student.use("C", 0.01)
    assert student.margins.std() < 0.6 * spread
    assert np.abs(chances(student) - before).mean() < 0.03


def scattered(student):
    """The chart's points of B, and of A."""
    items = student.panel.chart.getPlotItem().listDataItems()
    return [item for item in items if len(item.getData()[0]) < len(student.X)]


def held_out(student):
    def mixed():
        of_b, of_a = (item.getData()[0] for item in scattered(student))
        outcome = student.user.results.validation.outcome  # as Evaluate counts them
        crossed = np.sum(outcome.truth != outcome.predicted)
        assert f"{crossed} of {len(student.X)}" in student.panel.facts.text()
        return np.array([np.sum(of_b < 0) + np.sum(of_a > 0), crossed])

    assert student.margins.min() > 0.99
    yield len(student.X)
    before = mixed()
    assert (before > len(student.X) / 4).all()
    yield student.use("gamma", 0.1)
    assert len(student.marks.wrong) > 0
    assert (mixed() < 0.8 * before).all()


def reliability(student):
    def big_groups_error():
        stated, came_true, sizes = student.panel.figures.outcome.reliability()
        return np.abs(stated - came_true)[sizes >= 20].max()

    assert big_groups_error() < 0.1
    yield student.use("C", 0.01)
    assert big_groups_error() < 0.1


def rare_class(student):
    is_rare = student.y > 0
    yield (student.margins[is_rare] > 0).sum()
    yield is_rare.sum()
    student.use("weights", "Balanced")
    yield (student.margins[is_rare] > 0).sum()
    yield (student.margins[~is_rare] < 0).sum()
    assert chances(student).mean() == approx(is_rare.mean(), abs=0.02)
    student.use("view", "Probability")
    assert "probability" in student.key  # of B, and not of the top class


CLAIMS = [
    stand_ins,
    sparse,
    too_right,
    penalty,
    no_fixed_scale,
    sigmoid,
    held_out,
    reliability,
    rare_class,
]
