"""Draw the pictures in assets/ and docs/pictures/, by driving the real window.

Run as `python -m scripts.make_pictures`, after `pip install -e ".[test,assets]"`.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest

from svmgui.document.course import COURSE
from svmgui.document.examples.samples import samples
from svmgui.document.look import Look
from svmgui.gui.launch import application
from svmgui.gui.window import Window
from tests.gui.presenting.fitting import settle
from tests.gui.user import LEFT, PLAIN, RIGHT, User, pixels

ROOT = Path(__file__).parents[1]
HOME = tempfile.TemporaryDirectory()
os.environ |= {
    "QT_QPA_PLATFORM": "offscreen",
    "XDG_CONFIG_HOME": HOME.name,
    "XDG_DATA_HOME": HOME.name,
}
application()
user = User(Window())
window, workspace = user.window, user.workspace


def shot():
    settle(user)
    return Image.frombytes("RGB", window.size().toTuple(), pixels(window).tobytes(), "raw", "BGRX")


def save(path, image):
    (ROOT / path).parent.mkdir(exist_ok=True)
    image.save(ROOT / path, optimize=True)


def right_of_the_sidebar():
    area = QRect(
        window.stage.mapTo(window, QPoint()),
        window.tabs.mapTo(window, window.tabs.rect().bottomRight()),
    )
    return shot().crop(area.getCoords())


workspace.move_probe((-0.25, 0.25), pinned=True)
save("assets/window.png", shot())

window.opening.open_sample(samples()["wine"])
user.wait()
user.keys("Alt+3")
save("assets/table.png", shot())

window.opening.open_lesson(COURSE["margins"])
user.wait()
size = window.size()
window.present(True)
window.showNormal()
window.resize(size)
workspace.change_line(revealed=True)
save("assets/lesson.png", shot())
window.present(False)
window.resize(size)

window.opening.open_sample(samples()["voting-tie"])
workspace.change_look(**Look()._asdict())
user.keys("Alt+1")
workspace.origin.caption = ""
workspace.move_probe((-0.1, -0.2), pinned=True)
for strategy, radio in user.controls.strategies.items():
    user.press(radio)
    save(f"docs/pictures/{strategy}.png", right_of_the_sidebar())
user.keys("Ctrl+4")
save("docs/pictures/compare.png", right_of_the_sidebar())

frames = []


def film(milliseconds):
    frames.append((shot().resize((960, 540), Image.Resampling.LANCZOS), milliseconds))


user.keys("Ctrl+1", "Ctrl+N")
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
images, durations = zip(*frames, strict=True)
images[0].save(
    ROOT / "assets/clicking.gif",
    save_all=True,
    append_images=images[1:],
    duration=durations,
    loop=0,
)
window.close_unasked()
