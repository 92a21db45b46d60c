"""What each step of "Kernels" claims."""

import math

import numpy as np
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from pytest import approx

from tests.gui.user import LEFT


def kernel_sum(student, kernel):
    """f at every point, from the α's and a kernel that is written out here."""
    X = student.X
    weights = student.alphas * student.y
    return np.array([[kernel(x, z) for z in X] for x in X]) @ weights + student.model.machines.bias


def no_line(student):
    radii = np.hypot(*student.X.T)
    assert radii[student.y < 0].max() < radii[student.y > 0].min()
    assert len(student.marks.wrong) > len(student.X) / 4
    student.use("kernel", "Gaussian (RBF)")
    assert not len(student.marks.wrong)


def lift(student):
    view = student.panel.view
    lifted = view.figure.lift
    heights = lifted.points.lifted[2]
    x1, x2 = lifted.points.flat
    features = lifted.features.directions.T @ (lifted.points.lifted - lifted.features.origin)
    assert features == approx(np.array([x1, x2, x1**2 + x2**2]))
    assert lifted.features.directions[2, 2] > 0.95  # the height points nearly straight up
    assert ((heights > 0) == (lifted.labels == 1)).all()
    assert np.corrcoef(heights, np.hypot(*lifted.points.flat))[0, 1] > 0.95
    student.user.press(student.panel.play)
    assert view.pose.risen < 1
    student.user.wait(lambda: view.pose.risen == 1)


def trick(student):
    view = student.panel.view
    lifted = view.figure.lift
    features = lifted.points.lifted - lifted.features.origin
    x1, x2 = flat = lifted.points.flat
    assert features.T @ features == approx((flat.T @ flat) ** 2)
    _, mixed, _ = lifted.features.directions.T @ features
    yield np.median(mixed / (x1 * x2)) ** 2
    start = view.rect().center()
    for _ in range(200):
        if abs(view.pose.tilt) < 1:
            break
        QTest.mousePress(view, LEFT, pos=start)
        QTest.mouseMove(view, start - QPoint(0, 2))
        QTest.mouseRelease(view, LEFT, pos=start - QPoint(0, 2))
    _, up, _ = view.pose.project(lifted.points.lifted)
    assert ((up > 0) == (lifted.labels == 1)).all()


def gram(student):
    view = student.panel.view
    square = view.figure.square
    cell = square.topLeft() + QPointF(1.5, 0.5) * square.width() / len(student.X)
    student.user.hover(view, cell.toPoint())
    x, z = student.X[student.workspace.lit]
    yield from (*x, *z, x @ z)
    yield view.figure.gram.matrix[0, 1]


def not_a_kernel(student):
    found = student.panel.view.figure.gram
    points = student.X[found.sample.rows]
    assert found.matrix == approx(np.array([[math.dist(x, z) for z in points] for x in points]))
    yield (found.eigenvalues < 0).sum()
    yield len(found.eigenvalues)
    student.use("kernel", "Gaussian (RBF)")
    assert student.panel.view.figure.gram.eigenvalues.min() > 0


def degree(student):
    settings = student.model.settings
    f = kernel_sum(student, lambda x, z: (x @ z + settings.coef0) ** settings.degree)
    assert f == approx(student.y * student.margins)
    yield settings.coef0
    yield settings.degree
    f0, fx, fy, fxx, fyy, fxy = map(student.f, [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1)])
    assert (fx + fxx - 2 * f0) * (fy + fyy - 2 * f0) < (fxy - fx - fy + f0) ** 2  # a hyperbola
    yield len(student.marks.wrong)
    yield student.use("degree", 3)
    assert not len(student.marks.wrong)


def bumps(student):
    gamma = student.model.settings.gamma
    f = kernel_sum(student, lambda x, z: math.exp(-gamma * math.dist(x, z) ** 2))
    assert f == approx(student.y * student.margins)
    for row, point in enumerate(student.X):
        student.drag_probe(point + np.array([0, 0.3]))
        assert student.panel.terms.topLevelItem(0).text(0) == f"point {row + 1}"
        assert student.panel.title.text() == f"The term of point {row + 1}"


def sweep_of_gamma(student):
    smooth, *_, memorised = student.tiles
    assert not any("margin" in fact for line in smooth.contender.facts() for fact in line)
    X = student.X
    f = smooth.contender.model.values(X)[0]
    plane = np.column_stack([X, np.ones(len(X))])
    assert np.mean((plane @ np.linalg.lstsq(plane, f, rcond=None)[0] > 0) == (f > 0)) > 0.95
    assert (memorised.contender.model.predict(X) == (student.y > 0)).all()
    QTest.mouseClick(memorised.plot, LEFT)
    student.user.wait()
    assert student.user.results.validation.outcome.accuracy < 0.75
    QTest.mouseClick(smooth.plot, LEFT)
    student.user.wait()
    assert student.user.results.validation.outcome.accuracy > 0.8


def cross_validation(student):
    panel = student.panel
    results = student.user.results
    poor = results.validation.outcome.accuracy
    best = panel.map.cell_rect(*panel.grid.best_cell).center().toPoint()
    QTest.mouseClick(panel.map, LEFT, pos=best)
    assert student.model.settings.gamma <= 1
    assert results.validation.outcome.accuracy > poor + 0.1


CLAIMS = [no_line, lift, trick, gram, not_a_kernel, degree, bumps, sweep_of_gamma, cross_validation]
