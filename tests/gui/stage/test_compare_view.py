"""The Compare view."""

import numpy as np
from PySide6.QtTest import QTest

from tests.gui.user import LEFT


def test_compare_is_linked_and_a_click_adopts(user):
    user.keys("Ctrl+4")
    user.wait()
    view = user.window.stage.compare
    assert all("cross-validated" in tile.summary.text() for tile in view.tiles[:5])
    user.wheel((0, 0), 2, view.tiles[0].plot)
    user.drag((0, 0), (1, 0), view.tiles[1].plot)
    user.hover(view.tiles[2].plot, user.spot((-1.5, 1.3), view.tiles[2].plot))
    assert {tile.plot.backdrop.order.viewport for tile in view.tiles} == {
        view.tiles[0].plot.figure().viewport
    }
    assert [tile.answer.text() for tile in view.tiles[:5]] == ["→ A"] * 5
    classes = np.array([tile.plot.backdrop.scene.picture.classes & 63 for tile in view.tiles[:5]])
    assert f"{(classes != classes[0]).any(axis=0).mean():.1%}" in view.disagreement.summary.text()
    QTest.mouseClick(view.tiles[4].plot, LEFT)
    assert user.model.settings.strategy == "weston-watkins"
    user.choose(view.setting, "losses")
    user.wait()
    assert "hinge loss only" in view.tiles[1].summary.text()
    user.choose(view.setting, "kernels")
    user.wait()
    QTest.mouseClick(view.tiles[0].plot, LEFT)
    assert user.model.settings.kernel == "linear"
