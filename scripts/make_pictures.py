"""Draw the pictures in assets/ and docs/pictures/, by driving the real window.

Run as `python -m scripts.make_pictures`, after `pip install -e ".[test,assets]"`.
The Chinese picture needs a font that has Chinese.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QProgressBar

from svmgui.core.strategies import STRATEGIES
from svmgui.document.samples import samples
from svmgui.features.lessons.course import COURSE
from svmgui.gui.files.chooser import Chooser
from svmgui.gui.files.gallery import Gallery
from svmgui.gui.language import switch_language
from svmgui.gui.launch import application
from svmgui.gui.widgets.dialog import preferences
from svmgui.gui.window import Window
from tests.features.presenting.fitting import present, settle
from tests.gui.user import LEFT, PLAIN, RIGHT, User, pixels

ROOT = Path(__file__).parents[1]
SIZE = (1280, 720)


def shot(user):
    settle(user)
    user.wait(lambda: not any(bar.isVisible() for bar in user.window.findChildren(QProgressBar)))
    window = user.window
    return Image.frombytes("RGB", window.size().toTuple(), pixels(window).tobytes(), "raw", "BGRX")


def right_of_the_sidebar(user):
    window = user.window
    area = QRect(
        user.stage.mapTo(window, QPoint()),
        user.tabs.mapTo(window, user.tabs.rect().bottomRight()),
    )
    return shot(user).crop(area.getCoords())


def save(path, image):
    """With a palette, a picture of the window looks the same at a third of the size."""
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(ROOT / path, optimize=True)


def first_screen(user):
    save("assets/window.png", shot(user))


def table(user):
    user.opening.open_sample(samples()["wine"])
    user.wait()
    user.keys("Alt+3")
    save("assets/table.png", shot(user))


def duels(user):
    user.opening.open_sample(samples()["digits"])
    user.wait()
    user.keys("Alt+3")
    save("assets/duels.png", shot(user))


def lesson(user, path="assets/lesson.png"):
    user.opening.open_lesson(COURSE["margins"])
    user.wait()
    present(user, size=SIZE)
    user.workspace.change_line(revealed=True)
    save(path, shot(user))


def chinese_lesson(user):
    lesson(user, "assets/lesson-zh.png")


def strategies(user):
    user.opening.open_sample(samples()["voting-tie"])
    user.keys("Alt+1")
    user.workspace.origin.caption = ""
    user.workspace.move_probe((-0.1, -0.2), pinned=True)
    for strategy in STRATEGIES:
        user.use_strategy(strategy)
        save(f"docs/pictures/{strategy}.png", right_of_the_sidebar(user))
    user.keys("Ctrl+4")
    save("docs/pictures/compare.png", right_of_the_sidebar(user))


def tour(user):
    """Does what docs/tour.md tells its reader to do, with the mouse and the keys alone."""
    user.press(user.welcome.draw)
    user.wait()
    user.click((-2.4, 1.4), (-1.2, 1.7), (-1.7, 0.5), (-2.5, -0.4), (-0.9, -0.2), (-1.7, -1.3))
    user.keys("2")
    user.click((1, 1.2), (2.2, 0.9), (1.3, 0.1), (2.4, -0.5), (0.9, -1.3))
    save("docs/pictures/tour-points.png", shot(user))
    user.drag((1, 1.2), (0.2, 1.2))
    user.keys("Ctrl+Z")

    stray = (-0.7, 0.7)
    user.click(stray)
    user.choose(user.controls.kernel, "Linear")
    user.type(user.controls.inputs["C"].field, "100")
    assert user.shown_classes([stray]) == ["B"]
    user.type(user.controls.inputs["C"].field, "0.5")
    assert user.shown_classes([stray]) == ["A"]
    save("docs/pictures/tour-kernel.png", shot(user))

    user.keys("Ctrl+Shift+O")
    gallery = user.dialog(Gallery)
    shelf = gallery.list
    item = shelf.findItems("A voting tie", Qt.MatchFlag.MatchExactly)[0]
    shelf.scrollToItem(item)
    QTest.mouseClick(shelf.viewport(), LEFT, pos=shelf.visualItemRect(item).center())
    user.press(gallery.go)
    user.answer(QMessageBox.StandardButton.Discard)
    user.click((-0.1, -0.2), modifier=Qt.KeyboardModifier.AltModifier)
    save("docs/pictures/tour-explain.png", shot(user))
    user.use_strategy("eliminate")
    user.keys("Ctrl+4", "Ctrl+1")

    user.drop(ROOT / "samples" / "wine.csv")
    chooser = user.dialog(Chooser)
    user.wait()
    user.press(chooser.go)
    user.wait(lambda: not user.dialogs())
    user.tab("Evaluate")
    save("docs/pictures/tour-table.png", shot(user))

    with tempfile.TemporaryDirectory() as folder:
        for name in ("wine.html", "wine.pdf"):
            user.export(Path(folder, name))
            assert Path(folder, name).exists()

    user.keys("Ctrl+L", "1")
    user.wait()
    present(user, size=SIZE)
    user.keys("PgDown", "PgDown", "PgDown")
    save("docs/pictures/tour-lesson.png", shot(user))


def clicking(user):
    images = []
    durations = []

    def film(milliseconds):
        images.append(shot(user).resize((960, 540), Image.Resampling.LANCZOS))
        durations.append(milliseconds)

    user.keys("Alt+1", "Ctrl+N")
    film(900)
    for turn, offset in enumerate([(0, 0), (0.7, 0.6), (-0.6, 0.5), (0.3, -0.7)]):
        user.click(np.add((-1.9, 0.8), offset))
        film(250)
        user.click(np.subtract((1.8, 1.1), offset), button=RIGHT)
        film(250 if turn else 800)
    user.keys("A")
    for point in [(0, -1.6), (-0.9, -1.9), (0.9, -1.3), (0.2, -0.8)]:
        user.click(point)
        film(350)
    QTest.mousePress(user.canvas, LEFT, PLAIN, user.spot((0.2, -0.8)))
    for step in np.linspace(0.05, 1, 12):
        QTest.mouseMove(user.canvas, user.spot((0.2 - 0.3 * step, -0.8 + 2.2 * step)))
        film(90)
    QTest.mouseRelease(user.canvas, LEFT, PLAIN, user.spot((-0.1, 1.4)))
    film(900)
    for keys in ("Ctrl+3", "Ctrl+4"):
        user.keys(keys)
        film(2000)
    images[0].save(
        ROOT / "assets/clicking.gif",
        save_all=True,
        append_images=images[1:],
        duration=durations,
        loop=0,
    )


def in_a_new_window(draw):
    user = User(Window())
    draw(user)
    user.window.close_unasked()
    preferences().clear()  # or the next window would start as this one ended


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {
            "QT_QPA_PLATFORM": "offscreen",
            "XDG_CONFIG_HOME": home,
            "XDG_DATA_HOME": home,
        }
        application()
        for draw in (tour, first_screen, table, duels, lesson, strategies, clicking):
            in_a_new_window(draw)
        switch_language("zh")
        in_a_new_window(chinese_lesson)
