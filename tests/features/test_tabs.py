"""What holds for every tab."""

import subprocess
import sys

import pytest

from svmgui.features.explain import panel as explain
from svmgui.features.points import panel as points
from svmgui.features.theory.topic import Topic
from tests.gui.user import (
    open_blobs,
)
from tests.problems import STRATEGIES


def test_a_hidden_panel_does_no_work(user, monkeypatch):
    user.tab("Points")
    user.tab("Tune")
    monkeypatch.setattr(points, "report_on", None)
    monkeypatch.setattr(explain, "explain", None)
    user.click((0, 2.5))
    user.hover(user.canvas, user.spot((1, 1)))
    assert len(user.results.current.document.X) == 121


@pytest.mark.parametrize("classes", [2, 4, 31])
@pytest.mark.parametrize(
    "more",
    [
        *({"strategy": s} for s in STRATEGIES),
        {"loss": "logistic"},
        {"loss": "squared", "strategy": "ovr"},
    ],
    ids=str,
)
def test_every_panel_works_or_says_why(user, classes, more):
    open_blobs(user, 5 * classes + 10, classes, **more)
    user.keys(".", ".", ".")
    assert user.tab("Explain").explanation.probabilities.sum() == pytest.approx(1)
    assert "primal" in user.tab("Points").figures.summary.text()
    evaluation = user.tab("Evaluate")
    if evaluation.start.isVisible():
        user.press(evaluation.start)
        user.wait()
    assert evaluation.figures.outcome.confusion.sum() == len(user.document.X)
    learn = user.tab("Theory")
    smo = more.get("loss", "hinge") == "hinge" and (
        classes == 2 or more["strategy"] != "weston-watkins"
    )
    for name, words in {
        "losses": "λ = 1/(2C) = 0.05",
        "kernel-trick": "plane",
        "platt": "P = 1 / (1 + exp(−",
        "smo": "Step " if smo else "SMO",
    }.items():
        learn.pick(name)
        user.wait()
        assert words in learn.pages.currentWidget().facts.text()
    if classes < 31 or more == {"strategy": "vote"}:
        user.keys("Ctrl+4")
        user.wait()
        assert "% of this view" in user.comparison.disagreement.summary.text()


def test_tabs_and_topics_are_picked_by_id(user):
    user.tabs.pick("learn")
    learn = user.panel
    learn.pick("kernel-trick")
    assert learn.topics.currentText() == "Kernel trick"
    user.choose(learn.topics, "Platt's sigmoid")
    user.keys("Alt+2")
    assert (learn.topics.value, user.tabs.picked) == ("platt", "points")


def test_a_topic_is_built_when_it_is_first_shown_and_then_kept(user):
    learn = user.tab("Theory")
    (losses,) = learn.findChildren(Topic)
    user.choose(learn.topics, "Gram matrix")
    user.choose(learn.topics, "Losses")
    assert len(learn.findChildren(Topic)) == 2
    assert losses.isVisible()


def test_the_table_loads_no_feature_and_no_qt():
    code = "import sys, svmgui.features; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "svmgui.features" in loaded.split()
    assert "svmgui.features." not in loaded
    assert "PySide6" not in loaded
