"""The first minute: the welcome, what is marked on the plot, and the large figure."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget
from sklearn.svm import SVC

from svmgui.gui.window import Window
from tests.gui.user import User, open_blobs, open_sample, pixels


def texts_on(canvas, monkeypatch):
    written, draw = [], QPainter.drawText

    def record(painter, *arguments):
        written.append(arguments[-1])
        return draw(painter, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(QPainter, "drawText", record)
        pixels(canvas)
    return written


def test_the_welcome_goes_with_the_first_point_and_help_brings_it_back(newcomer, monkeypatch):
    user = newcomer
    assert user.welcome.isVisible()
    assert {"The boundary", "A", "B", "C"} <= set(texts_on(user.canvas, monkeypatch))
    assert user.canvas.figure().probe == user.workspace.box.centre
    assert user.score().startswith("100.0% estimated accuracy")
    user.click((-2, 2))
    user.wait()
    assert user.document.X[-1].round(1).tolist() == [-2, 2]
    assert not user.welcome.isVisible()
    assert "The boundary" not in texts_on(user.canvas, monkeypatch)
    user.keys("Ctrl+Z")
    assert not user.welcome.isVisible()
    user.menu("welcome")
    assert user.welcome.isVisible()
    user.press(user.welcome.draw)
    assert (len(user.document.X), user.welcome.isVisible()) == (0, False)


def test_a_welcome_that_was_sent_away_stays_away(newcomer):
    newcomer.press(newcomer.welcome.dismiss)
    again = User(Window())
    assert not (newcomer.welcome.isVisible() or again.welcome.isVisible())
    again.leave()


def test_the_first_screen_has_few_controls(newcomer):
    widgets = newcomer.window.findChildren(QWidget)
    stops = [each for each in widgets if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
    shown = [each for each in stops if each.isVisible() and not each.focusProxy()]
    assert 25 < len(shown) + newcomer.tabs.count() - 1 <= 42


def test_each_name_lies_in_its_region(user):
    for sample in ("four-classes", "spirals", "rings"):
        open_sample(user, sample)
        settings, document = user.document.settings, user.document
        if settings.strategy == "vote":
            peer = SVC(C=settings.C, kernel=settings.kernel, gamma=settings.gamma)
            peer.set_params(degree=settings.degree, coef0=settings.coef0)
            predict = peer.fit(document.X, document.labels).predict
        else:
            predict = user.model.predict
        for k, (_, places) in enumerate(user.canvas.backdrop.scene.overlay.regions):
            assert len(places)
            assert (predict(places) == k).all()


def test_a_switch_under_the_plot_hides_its_marks(user):
    user.toggle_layer("Support vectors")
    assert not len(user.canvas.backdrop.scene.marks.free)
    user.keys("V", on=user.canvas)
    assert user.layers()["Support vectors"].isChecked()


def test_what_alters_the_figure_is_beside_it_and_one_click_from_off(user):
    user.workspace.change_settings(class_weight="balanced")
    assert "Every class counts alike." in user.score()
    user.press(user.accuracy.links["class_weight"])
    assert user.document.settings.class_weight is None
    assert user.score() == f"{user.results.validation.score} {user.accuracy.meaning.text()}"


def test_thousands_of_rings_are_not_drawn(user):
    open_blobs(user, 3000, 2, C=0.001)
    assert len(user.model.support) > 1000
    user.wait()
    ringed = pixels(user.canvas)
    user.toggle_layer("Support vectors")
    plot = user.canvas.figure().plot
    assert np.array_equal(ringed[: plot.bottom()], pixels(user.canvas)[: plot.bottom()])
