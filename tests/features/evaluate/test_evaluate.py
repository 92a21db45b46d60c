"""The Evaluate tab."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from svmgui import SVM
from svmgui.gui import late
from tests.gui.user import (
    LEFT,
    open_sample,
)


def test_evaluation_names_its_data_and_selects_a_cell(user, monkeypatch):
    monkeypatch.setattr(late, "PATIENT_SECONDS", np.inf)
    open_sample(user, "overfitting")
    panel = user.tab("Evaluate")
    assert panel.figures.outcome.accuracy == user.results.validation.outcome.accuracy
    QTest.mouseClick(panel.confusion, LEFT, pos=panel.confusion.cell_rect(0, 1).center().toPoint())
    assert (
        user.document.labels[user.workspace.selection].tolist()
        == [0] * panel.figures.outcome.confusion[0, 1]
    )
    user.press(panel.split)
    user.wait()
    test = user.document.test
    assert (test.sum(), panel.source.currentText()) == (30, "Test set")
    alone = SVM(gamma=8, C=100, standardize=False).fit(
        user.document.X[~test], user.document.labels[~test]
    )
    assert (
        pytest.approx(alone.predict_proba(user.document.X[test]), abs=1e-3)
        == panel.figures.outcome.probabilities.T
    )
    user.press(panel.rejoin)
    assert not user.document.test.any()


def test_slow_validation_waits_to_be_asked(user, monkeypatch):
    monkeypatch.setattr(late, "PATIENT_SECONDS", 0)
    user.click((0, 2.5))
    user.wait()
    assert user.results.validation is None
    user.press(user.accuracy.validate)
    user.wait()
    assert user.score().startswith("9")
    panel = user.tab("Evaluate")
    assert (len(panel.figures.rows), panel.figures.outcome.probabilities) == (121, None)
    assert panel.confusion.isVisible()
    assert not panel.roc.isVisible()
    user.press(panel.more)
    user.wait()
    assert panel.figures.outcome.probabilities.shape == (4, 121)
    assert panel.roc.isVisible()
    user.click((0, 2.4))
    user.wait()
    assert panel.figures is None
    user.press(panel.start)
    user.wait()
    assert len(panel.figures.rows) == 122


@pytest.mark.parametrize("way", ["mouse", "keyboard"])
def test_a_link_that_goes_away_gives_no_text_field_the_focus(user, way):
    open_sample(user, "overfitting")
    panel = user.tab("Evaluate")
    user.keys()
    user.workspace.change_settings(min_recall=(user.document.classes[0].name, 0.9))
    for link in (panel.split, panel.rejoin, panel.split, panel.discard, panel.threshold.off):
        user.wait()
        link.setFocus()
        assert link.hasFocus()
        user.press(link) if way == "mouse" else user.keys("Space")
        user.wait()
        assert not (link.isVisible() and link.isEnabled())
        assert not isinstance(QApplication.focusWidget(), QLineEdit)
