"""What each step of "Many classes" claims."""

import numpy as np

A, B, C, D = range(4)


def shown_at_probe(student):
    (name,) = student.user.shown_classes([student.workspace.probe])
    return name


def duels_taken(student):
    """The winner and the loser of each."""
    duels = student.panel.explanation.duels
    return [
        (duel.winner, duel.first + duel.second - duel.winner)
        for duel in duels
        if duel.winner is not None
    ]


def against_the_rest(student):
    machines = student.model.machines
    yield machines.sides.shape[1]
    yield len(student.model.classes)
    yield len(machines.bias)
    assert student.workspace.look.machine == A
    for k in (B, C, D, A):
        student.use("machine", k)
        assert student.backdrop.order.look.machine == k
        is_claimed = student.model.values(student.X)[k] > 0
        assert np.mean(is_claimed == (student.workspace.document.labels == k)) > 0.9


def claims(student):
    assert "unclaimed, so the largest f wins" in student.key
    assert student.user.layers()["Several claims"].isChecked()
    assert not student.panel.explanation.votes.any()
    student.drag_probe((-0.5, 2.8))
    yield student.panel.explanation.votes.sum()


def largest_response(student):
    responses = student.panel.explanation.scores
    assert responses.max() == responses[D] < 0
    assert shown_at_probe(student) == "D"
    slopes = np.sqrt(student.model.machines.norm)
    assert slopes[A] > 2 * slopes[D]
    student.drag_probe((-1.1, 0.7))
    assert student.panel.explanation.scores.argmax() == A


def vote(student):
    before = duels_taken(student)
    yield len(student.model.classes)
    yield len(before)
    assert shown_at_probe(student) == "B"
    yield student.panel.explanation.votes[B]
    assert "tied votes" in student.key
    student.drag_probe((1.2, 0))
    assert shown_at_probe(student) == "D"
    assert (B, D) in before
    assert (D, B) in duels_taken(student)


def tie(student):
    assert "tied votes" in student.key
    assert student.panel.explanation.tied == [A, B, C]
    assert shown_at_probe(student) == "A"
    (each,) = set(student.panel.explanation.votes)
    yield each
    student.drag_probe((1, -0.8))
    yield student.panel.explanation.votes.max()


def elimination(student):
    widths = student.model.machines.margins()
    assert student.model.machines.sides[widths.argmax()].tolist() == [A, B]
    assert [duel.width for duel in student.panel.explanation.duels] == sorted(widths, reverse=True)
    assert duels_taken(student) == [(A, B), (C, A)]
    assert shown_at_probe(student) == "C"
    student.use("strategy", "vote")
    assert shown_at_probe(student) == "A"
    student.use("strategy", "eliminate")
    assert shown_at_probe(student) == "C"


def dag(student):
    assert duels_taken(student) == [(C, A), (B, C)]
    assert shown_at_probe(student) == "B"
    student.drag_probe((-1, 1.5))
    assert duels_taken(student) == [(A, C), (A, B)]


def weston_watkins(student):
    assert student.model.strategy.is_joint
    scores = student.model.values(np.array([(0.0, 0), (1, 0), (0, 1)]))
    gaps = scores[1:] - scores[0]
    meeting = np.linalg.solve(gaps[:, 1:] - gaps[:, :1], -gaps[:, 0])
    assert np.ptp(student.panel.explanation.scores) > 1
    student.drag_probe(meeting)
    level = student.panel.explanation.scores
    assert np.ptp(level) < 0.1
    yield len(level)


def disagreement(student):
    def answers():
        return {tile.answer.text() for tile in student.tiles}

    yield len(student.tiles)
    for tile in student.tiles:
        assert (tile.contender.model.predict(student.X) == student.workspace.document.labels).all()
    assert len(answers()) == 3
    student.user.drag(student.workspace.probe, (-1, 1.5), student.tiles[0].plot)
    assert answers() == {"→ A"}


def digits(student):
    document = student.workspace.document
    yield document.rows.shape[1]
    yield len(document.classes)
    yield len(student.user.model.machines.bias)
    assert student.user.triangle.isVisible()


CLAIMS = [
    against_the_rest,
    claims,
    largest_response,
    vote,
    tie,
    elimination,
    dag,
    weston_watkins,
    disagreement,
    digits,
]
