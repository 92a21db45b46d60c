import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from svmgui.document.fit import Fit
from svmgui.runtime.watch import Watch
from tests.gui.user import LEFT, PLAIN


def hold_and_move(user):
    """Returns every backdrop that arrives, until all is at rest with the button still down."""
    arrived = []
    user.canvas.repainted.connect(lambda: arrived.append(user.canvas.backdrop))
    spot = user.spot(user.document.X[user.model.support[0]])
    QTest.mousePress(user.canvas, LEFT, PLAIN, spot)
    QTest.mouseMove(user.canvas, spot + QPoint(60, 40))
    user.wait()
    QTest.mouseRelease(user.canvas, LEFT, PLAIN, spot + QPoint(60, 40))
    return arrived


@pytest.mark.parametrize("view", ["regions", "votes", "probability"])
def test_a_drag_drafts_the_new_fit_and_a_pause_brings_the_exact_picture(user, view):
    user.workspace.change_look(view=view)
    before = user.model
    draft, exact = hold_and_move(user)
    assert draft.order.is_draft
    assert draft.fit.document is user.document
    assert draft.fit.model.platt is None  # what it borrowed stays in its picture
    assert draft.scene.picture.key == exact.scene.picture.key
    assert not np.array_equal(user.model.platt, before.platt)
    afresh = user.canvas.order().paint(user.results.current, Watch())
    assert (exact.scene.picture.pixels == afresh.scene.picture.pixels).all()


def test_borrowed_probabilities_go_if_the_calibration_is_cancelled(user, monkeypatch):
    def never(fit, watch):
        while True:
            watch.check()

    user.workspace.change_look(view="probability")
    user.wait()
    monkeypatch.setattr(Fit, "calibrated", never)
    user.results.settled.connect(user.results.cancel)
    draft, exact = hold_and_move(user)
    assert "probability of the likeliest class" in map(str, draft.scene.picture.key[0])
    assert not exact.order.is_draft
    assert "probability of the likeliest class" not in str(exact.scene.picture.key)
