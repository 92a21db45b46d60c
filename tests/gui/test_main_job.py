"""Click three classes, change the model, export it. Also in a real X server, where there is one."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from svmgui import load_model
from tests.gui.user import pixels

CLICKS = {
    "1": [(-2, 1), (-1.5, 2), (-1, 1.2)],
    "2": [(1.5, 1.5), (2, 0.5), (1, 1)],
    "3": [(0, -1), (-1, -2), (1, -1.7)],
}


def test_click_three_classes_and_export(user, tmp_path):
    assert QApplication.platformName() == os.environ["QT_QPA_PLATFORM"]
    user.keys("Ctrl+N", "A")
    for key, points in CLICKS.items():
        user.keys(key)
        user.click(*points)
    assert user.shown_classes([points[0] for points in CLICKS.values()]) == ["A", "B", "C"]

    def three_views():
        found = []
        for keys in ("Ctrl+1", "Ctrl+2", "Ctrl+3"):
            user.keys(keys)
            user.wait()
            found.append(pixels(user.canvas))
        return found

    pictures = three_views()
    user.choose(user.controls.kernel, "Polynomial")
    pictures += three_views()
    user.use_strategy("ovr")
    pictures += three_views()
    for k, picture in enumerate(pictures):
        assert min(((picture != earlier).mean() for earlier in pictures[:k]), default=1) > 0.03, k

    user.export(tmp_path / "clicked.json")
    svm = load_model(tmp_path / "clicked.json")
    assert (svm.kernel, svm.strategy) == ("poly", "ovr")
    viewport = user.canvas.figure().viewport
    places = (
        np.random.default_rng(0).integers(0, (viewport.width, viewport.height), (3000, 2)) + 0.5
    )
    points = [viewport.to_point(*place) for place in places]
    assert np.mean(svm.predict(points) == user.shown_classes(points)) > 0.999


@pytest.mark.skipif(not (shutil.which("xvfb-run") or os.environ.get("CI")), reason="needs Xvfb")
def test_the_same_in_a_real_window():
    command = [
        "xvfb-run",
        "-a",
        "-s",
        "-screen 0 1400x900x24",
        sys.executable,
        "-m",
        "pytest",
        "-q",
        f"{__file__}::test_click_three_classes_and_export",
    ]
    done = subprocess.run(
        command, env=os.environ | {"QT_QPA_PLATFORM": "xcb"}, capture_output=True, text=True
    )
    assert "1 passed" in done.stdout, done.stdout + done.stderr
