"""A user with a stopwatch, at a real window whose plot is 1000 × 800."""

import os
import tempfile
import time
from functools import partial
from itertools import cycle, islice

from PySide6.QtCore import QEventLoop, QPoint, QSize, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStyle, QStyleOptionSlider

from svmgui.document.document import lettered_document
from svmgui.document.project import Project
from svmgui.gui.launch import application
from svmgui.gui.stage.canvas import Canvas
from svmgui.gui.window import Window
from tests.gui.user import LEFT, PLAIN, User

HOME = tempfile.TemporaryDirectory()
os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = HOME.name


class Bench(User):
    """Waits in a real event loop, and notes the longest time for which that could not turn."""

    def __init__(self, seed=7):
        application()
        self.seed = seed
        self.gestures = {"drag a point": self.drag_frames, "γ slider": self.slider_frames}
        self.first_frames = []  # milliseconds from each timed action to the canvas's next paint
        self._acted = None
        self.stall, self._loop, self._until = 0.0, QEventLoop(), None
        self._beat = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer, timeout=self._tick)
        self.painted = None
        paint = Canvas.paintEvent

        def note(canvas, event):
            paint(canvas, event)
            self.painted = canvas.backdrop
            if self._acted:
                self.first_frames.append(1000 * (time.perf_counter() - self._acted))
                self._acted = None
            if self._until and self._until():
                self._loop.quit()

        Canvas.paintEvent = note
        super().__init__(Window())
        self.size_plot()

    def follow(self, widget):
        """End a wait as soon as this widget has painted what is awaited."""
        paint = type(widget).paintEvent

        def note(widget, event):
            paint(widget, event)
            if self._until and self._until():
                self._loop.quit()

        type(widget).paintEvent = note

    def size_plot(self):
        for _ in range(2):  # the key's rows depend on the width
            lacking = QSize(1000, 800) - self.canvas.figure().plot.size()
            self.window.resize(self.window.size() + lacking)
            self.wait()

    def wait(self, until=None, since=None):
        self._until, self._last = until or (lambda: self.window.idle), since or time.perf_counter()
        self._beat.start()
        self._loop.exec()
        self._beat.stop()
        self._until = None
        application().processEvents()

    def _tick(self):
        self.stall, self._last = (
            max(self.stall, time.perf_counter() - self._last),
            time.perf_counter(),
        )
        if self._until():
            self._loop.quit()

    def shows_document(self):
        painted = self.painted
        if self.results.refusal:
            return True
        return (
            bool(painted)
            and painted.fit.document is self.document
            and painted.order.look == self.workspace.look
        )

    def shows_exactly(self):
        return self.shows_document() and self.painted.order == self.canvas.order()

    def time(self, action, until=None):
        """Milliseconds from the action to the painted frame."""
        start = self._acted = time.perf_counter()
        action()
        self.wait(until or self.shows_document, start)
        return 1000 * (time.perf_counter() - start)

    def load(self, case):
        project = Project(
            lettered_document(*case._replace(seed=self.seed).data()).with_settings(**case.settings)
        )
        return self.time(lambda: self.workspace.open(project, "benchmark"))

    def drag_frames(self, count):
        spot = self.spot(self.document.X[self.results.fit.model.support[0]])
        QTest.mousePress(self.canvas, LEFT, PLAIN, spot)
        times = [
            self.time(partial(QTest.mouseMove, self.canvas, spot + QPoint(8 + k % 40, k % 2)))
            for k in range(count)
        ]
        QTest.mouseRelease(self.canvas, LEFT, PLAIN, spot)
        return times

    def slider_frames(self, count, setting="gamma", until=None):
        slider = self.controls.inputs[setting].slider
        style = QStyleOptionSlider()
        slider.initStyleOption(style)
        parts = QStyle.ComplexControl.CC_Slider, style, QStyle.SubControl.SC_SliderHandle
        handle = slider.style().subControlRect(*parts, slider).center()
        QTest.mousePress(slider, LEFT, PLAIN, handle)
        times = []
        for shift in islice(cycle((2, 4, 2, 0, -2, -4, -2, 0)), count):
            before, move = self.document.settings, handle + QPoint(shift, 0)
            times.append(self.time(partial(QTest.mouseMove, slider, move), until))
            assert self.document.settings != before
        QTest.mouseRelease(slider, LEFT, PLAIN, handle)
        return times
