"""What each step of "Margins" claims."""

import math

import numpy as np
from pytest import approx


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


def two_margins(student):
    def shown():
        *_, functional, geometric = student.panel.scaled.text().splitlines()
        return [float(line.rpartition("= ")[2]) for line in (functional, geometric)]

    yield from student.workspace.document.signs.values()
    assert list(student.workspace.probe) in student.X.tolist()
    functional, geometric = shown()
    yield functional
    student.slide_to_the_end(student.panel.factor)
    assert shown() == [4 * functional, geometric]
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


def dual(student):
    alphas = student.alphas
    assert (alphas * student.y) @ student.X == approx(student.marks.geometry.w, abs=0.002)
    (of_b,) = alphas[(alphas > 0) & (student.y > 0)]
    first, second = alphas[(alphas > 0) & (student.y < 0)]
    assert first == approx(second, abs=0.002)
    assert len(student.backdrop.scene.overlay.values) == 3
    yield of_b
    yield first
    student.drag((4, 4), (3.3, 3.3))
    assert (student.alphas > 1.5 * alphas)[alphas > 0].all()


def slack(student):
    assert student.marks.wrong.tolist() == [[4, 3]]
    on_the_edge = student.margins[student.row(student.marks.free[0])]
    of_the_stray = 1 - student.margins[student.row((4, 3))]
    student.use("C", math.inf)
    assert student.margins.min() > 0.99
    yield student.width
    yield on_the_edge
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
    yield sum(case.any() for case in (outside, edge, inside))
    yield student.alphas[outside].max()
    assert sorted(student.marks.free.tolist()) == sorted(student.X[edge].tolist())
    assert sorted(student.marks.bounded.tolist()) == sorted(student.X[inside].tolist())
    assert student.alphas[inside] == approx(C)
    yield C
    row = student.row((4, 6))
    assert outside[row]
    student.drag((4, 6), (2.5, 4.5))
    assert student.alphas[row] == approx(C)


def smo(student):
    panel = student.panel
    first, *_, last = frames = panel.found.value.frames
    (moved,) = {np.count_nonzero(step) for step in np.diff([f.coef for f in frames], axis=0)}
    yield moved
    assert max(frame.dual for frame in frames) <= min(frame.primal for frame in frames) + 1e-9
    assert first.primal > 2 * last.primal
    student.user.press(panel.play)
    student.user.wait(lambda: panel.scrubber.value() < len(frames) - 1)
    student.user.wait(lambda: panel.scrubber.value() == len(frames) - 1)
    assert last.primal == approx(last.dual, rel=0.01)


CLAIMS = [
    which_line,
    confidence,
    two_margins,
    hulls,
    support_vectors,
    dual,
    slack,
    path_of_c,
    kkt,
    smo,
]
