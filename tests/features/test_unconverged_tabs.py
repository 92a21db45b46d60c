"""Evaluate and Tune say when the fits behind their figures did not converge."""

import pytest
from PySide6.QtWidgets import QLabel

from tests.features.test_unconverged import give_up


@pytest.mark.parametrize("tab", ["Evaluate", "Tune"])
def test_a_tab_says_so(user, monkeypatch, tab):
    give_up(monkeypatch)
    panel = user.tab(tab)
    user.wait()
    assert any("did not converge" in each.text() for each in panel.findChildren(QLabel))
