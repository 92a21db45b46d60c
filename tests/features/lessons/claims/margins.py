"""What each step of "Margins" claims."""

import math

import numpy as np
from pytest import approx

from tests.problems import solve_qp


def by_qp(student):
    """The α's, the dual's maximum, w and each y·f, from a solver that is not ours."""
    X, y = student.X, student.y
    C = min(student.model.settings.C, 1e4)
    alphas, best = solve_qp(np.outer(y, y) * (X @ X.T), np.ones(len(y)), [y], np.full(len(y), C))
    alphas = alphas.round(6)
    w = (alphas * y) @ X
    free = (alphas > 0) & (alphas < C)
    return alphas, best, w, y * (X @ w + np.mean(y[free] - X[free] @ w))


def which_line(student):
    attempt = student.backdrop.scene.overlay.attempt
    assert not len(attempt.wrong)
    yield attempt.trial.width
    student.drag(attempt.line.first, (1, 5))
    student.drag(attempt.line.second, (5, 1))
    student.user.press(student.panel.reveal)
    yours, best = student.panel.widths.bars
    assert attempt.trial.width < 0.95 * best.value < yours.value <= best.value + 1e-6


def confidence(student):
    assert student.panel.explanation.label == 1
    yield student.f((3, 3))
    near = student.f(student.workspace.probe)
    yield near
    student.drag_probe((5.5, 6))
    assert student.f(student.workspace.probe) > 5 * near
    student.drag_probe((0.5, 0.5))
    assert student.f(student.workspace.probe) < -5 * near


def two_margins(student):
    def shown():
        *_, functional, geometric = student.panel.scaled.text().splitlines()
        return [float(line.rpartition("= ")[2]) for line in (functional, geometric)]

    yield from student.workspace.document.signs.values()
    assert list(student.workspace.probe) in student.X.tolist()
    functional, geometric = shown()
    yield functional
    assert "‖w‖ = 0.707" in student.panel.scaled.text()
    student.slide_to_the_end(student.panel.factor)
    assert shown() == [4 * functional, geometric]
    assert "‖w‖ = 2.83" in student.panel.scaled.text()
    yield geometric


def hulls(student):
    def gap():
        return math.dist(*student.backdrop.scene.overlay.nearest)

    before = gap()
    assert before == approx(student.width, rel=0.01)
    yield before
    student.drag((4, 4), (3, 3))
    assert before / 1.5 > gap() == approx(student.width, rel=0.01)


def support_vectors(student):
    yield len(student.marks.free)
    before = student.model.values(np.eye(2))
    student.drag((7, 6), (5, 4.5))
    assert student.X[-1] == approx((5, 4.5), abs=0.05)
    assert student.model.values(np.eye(2)) == approx(before, abs=0.01)
    student.drag(student.X[-1], (4.5, 2))
    assert student.width < 2.5
    narrowed = student.width
    student.drag(student.X[-1], (4, 1.5))
    assert student.width < 0.9 * narrowed


def fixed_scale(student):
    _, _, w, margins = by_qp(student)
    nearest = student.row(student.workspace.probe)
    assert margins[nearest] == approx(margins.min(), abs=1e-4)
    assert student.f(student.workspace.probe) == approx(margins.min(), abs=1e-3)
    yield margins.min()
    norm = np.hypot(*w)
    yield math.dist(student.workspace.probe, (3, 3)) * norm  # the nearest place with f = 0
    yield student.width * norm
    yield 2 / norm


def primal(student):
    *_, margins = by_qp(student)
    yield margins.min()
    is_equal = margins < 1.001
    assert student.panel.numbers.text().count("(equal)") == is_equal.sum()
    assert sorted(student.marks.free.tolist()) == sorted(student.X[is_equal].tolist())
    yield is_equal.sum()


def multipliers(student):
    alphas, best, w, margins = by_qp(student)
    assert student.alphas == approx(alphas, abs=1e-3)
    yield alphas.min()
    yield (best - w @ w / 2 + alphas @ margins) / alphas.sum()  # at the optimum, L is the maximum
    yield alphas @ student.y
    assert (alphas * student.y) @ student.X == approx(student.marks.geometry.w, abs=0.002)
    (of_b,) = alphas[(alphas > 0) & (student.y > 0)]
    first, second = alphas[(alphas > 0) & (student.y < 0)]
    assert first == approx(second, abs=0.002)
    assert len(student.backdrop.scene.overlay.values) == 3
    yield of_b
    yield first


def dual(student):
    alphas, best, w, _ = by_qp(student)
    assert best == approx(w @ w / 2, abs=1e-4)
    assert "1/4" in student.panel.solution.text()
    yield from (alphas.min(), alphas @ student.y, best)


def soft_dual(student):
    alphas, *_ = by_qp(student)
    C = student.model.settings.C
    assert student.alphas == approx(alphas, abs=1e-3)
    yield np.maximum(1 - student.margins, 0).min()
    yield (C - alphas).min()
    assert len(student.marks.bounded) == (alphas == C).sum()
    yield from ((alphas == C).sum(), C)


def slack(student):
    assert student.marks.wrong.tolist() == [[4, 3]]
    on_the_edge = student.margins[student.row(student.marks.free[0])]
    _, best, w, margins = by_qp(student)
    slacks = np.maximum(1 - margins, 0)
    assert best == approx(w @ w / 2 + student.model.settings.C * slacks.sum(), abs=1e-4)
    of_the_stray = slacks[student.row((4, 3))]
    student.use("C", math.inf)
    assert student.margins.min() > 0.99
    yield student.width
    yield on_the_edge
    yield slacks.min()
    yield of_the_stray


def path_of_c(student):
    def inside():
        return (student.margins < 0.99).sum()

    assert np.abs(student.margins).min() > 0.01  # a point on the line would be hard to read
    yield inside()
    widths = [student.width]
    for C in (0.3, 1, 2.4):
        student.use("C", C)
        widths.append(student.width)
        assert inside()
    student.use("C", math.inf)
    assert (np.diff([*widths, student.width]) < 0).all()
    enough = student.alphas.max()
    hard = student.margins
    student.use("C", enough)
    assert student.margins == approx(hard, abs=0.01)
    yield enough


def kkt(student):
    C = student.model.settings.C
    outside = student.margins > 1.01
    inside = student.margins < 0.99
    edge = ~outside & ~inside
    assert all(case.any() for case in (outside, edge, inside))
    alphas, *_ = by_qp(student)
    yield alphas[~edge & ~inside].max()
    yield student.alphas[outside].max()
    assert (edge == (alphas > 0) & (alphas < C)).all()
    assert sorted(student.marks.free.tolist()) == sorted(student.X[edge].tolist())
    assert sorted(student.marks.bounded.tolist()) == sorted(student.X[inside].tolist())
    assert student.alphas[inside] == approx(C)
    yield alphas.min()
    row = student.row((4, 6))
    assert outside[row]
    student.drag((4, 6), (2.5, 4.5))
    assert student.alphas[row] == approx(C)


def one_step(student):
    frames = student.panel.found.value.frames
    (moved,) = {np.count_nonzero(step) for step in np.diff([f.coef for f in frames], axis=0)}
    yield moved
    index = student.workspace.panels.frame
    before, frame = frames[index - 1 : index + 1]
    yield frame.coef.sum()
    yield np.abs(frame.coef).min()

    def dual_at(pair):
        alphas = np.abs(before.coef)
        alphas[frame.pair] = pair
        w = (alphas * student.y) @ student.X
        return alphas.sum() - w @ w / 2

    start, peak, end = frame.step[:3]
    along = [dual_at(start + share * (peak - start)) for share in (0.99, 1, 1.01)]
    assert along[1] > along[0] == approx(along[2])
    assert peak.max() > student.model.settings.C == end.max()
    assert dual_at(end) == approx(frame.dual)
    assert "clipped" in student.panel.facts.text()


def smo(student):
    panel = student.panel
    first, *_, last = frames = panel.found.value.frames
    assert (np.diff([frame.dual for frame in frames]) > 0).all()
    assert max(frame.dual for frame in frames) <= min(frame.primal for frame in frames) + 1e-9
    assert first.primal > 2 * last.primal
    student.user.press(panel.play)
    student.user.wait(lambda: panel.scrubber.value() < len(frames) - 1)
    student.user.wait(lambda: panel.scrubber.value() == len(frames) - 1)
    assert last.primal == approx(last.dual, rel=0.01)


CLAIMS = [
    which_line,
    hulls,
    support_vectors,
    confidence,
    two_margins,
    fixed_scale,
    primal,
    multipliers,
    dual,
    slack,
    soft_dual,
    kkt,
    path_of_c,
    one_step,
    smo,
]
