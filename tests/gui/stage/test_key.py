"""The canvas's key."""

from dataclasses import replace

import numpy as np
import pytest

from svmgui.document.look import Look
from svmgui.document.project import Project
from svmgui.document.samples import samples
from tests.gui.user import pixels
from tests.plot.paper.test_pictures import blobs, plot, texts


def test_only_the_canvas_says_zoom_in(user):
    document = blobs(7000, 2).with_settings(kernel="linear")
    assert not any("zoom" in text or "support" in text for text in texts(plot(document)))
    user.workspace.open(Project(document), "many")
    user.wait()
    assert [entry.text for entry in user.canvas.figure().mark_entries()] == [
        "zoom in to see the support vectors"
    ]


def test_the_canvas_lists_ties_only_while_they_are_in_view(user):
    def key():
        user.wait()
        return [entry.text for entry in user.canvas.figure().mark_entries()]

    user.opening.open_sample(samples()["voting-tie"])
    assert "tied votes" not in key()  # its switch is the key to it
    user.keys("F5")
    assert "tied votes" in key()
    user.wheel(user.document.X[np.hypot(*user.document.X.T).argmax()], 30)
    assert "tied votes" not in key()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_the_title_and_the_key_keep_their_distance(user, size):
    document = blobs(classes=4, noise=0.9).with_test(np.arange(60) % 10 == 0)
    document = replace(document, X=document.X * 9000 + 50000, columns=("balance", "paying", "kind"))
    user.workspace.open(Project(document.with_settings(standardize=True), Look("probability")), "")
    user.window.resize(*size)
    user.wait()
    inked = pixels(user.canvas) != 0xFFFFFFFF
    assert not inked[-8:].any()
    plot = user.canvas.figure().plot
    columns = np.flatnonzero(inked[: plot.bottom(), : plot.left()].any(axis=0))
    assert columns[0] > 0
    assert np.diff(columns[columns < columns[0] + 22]).max() > 4
