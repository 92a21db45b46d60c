"""What someone who follows a step can see and do."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from svmgui.document.look import VIEWS
from tests.gui.user import LEFT


class Student:
    def __init__(self, user):
        self.user = user
        self.workspace = user.workspace
        self.step = user.workspace.step

    @property
    def backdrop(self):
        self.user.wait()
        return self.user.canvas.backdrop

    @property
    def model(self):
        return self.backdrop.fit.model

    @property
    def marks(self):
        return self.backdrop.scene.marks

    @property
    def key(self):
        self.user.wait()
        return [
            entry.text
            for entry in replace(self.user.canvas.figure(), has_switches=False).mark_entries()
        ]

    @property
    def panel(self):
        self.user.wait()
        assert self.step.screen.panels.shown
        panel = self.user.panel
        return panel.pages.currentWidget() if self.workspace.panels.tab == "learn" else panel

    @property
    def tiles(self):
        """Of the Compare view, those that have a model of their own."""
        self.user.wait()
        return [tile for tile in self.user.comparison.tiles if tile.contender]

    @property
    def X(self):
        return self.workspace.document.X

    @property
    def y(self):
        return 2 * self.workspace.document.labels - 1

    @property
    def margins(self):
        """y·f of every point."""
        return self.y * self.model.values(self.X)[0]

    @property
    def alphas(self):
        machines = self.model.machines
        return np.bincount(machines.rows, np.abs(machines.coef), len(self.X))

    @property
    def width(self):
        return self.model.machines.margins()[0]

    def row(self, point):
        return np.hypot(*(self.X - point).T).argmin()

    def f(self, point):
        return self.model.values(np.array([point], float))[0, 0]

    def drag(self, start, end):
        self.user.drag(start, end)
        self.user.wait()

    def drag_probe(self, end):
        self.drag(self.workspace.probe, end)
        assert np.allclose(self.workspace.probe, end, atol=0.05)

    def slide_to_the_end(self, slider):
        end = QPoint(slider.width() - 2, slider.height() // 2)
        for _ in range(20):
            QTest.mouseClick(slider, LEFT, pos=end)
        assert slider.value() == slider.maximum()
        self.user.wait()

    def use(self, control, value):
        """Set a control, which the step must offer. Returns the value."""
        assert control in self.step.controls
        user = self.user
        if control in ("loss", "weights"):
            user.choose(user.more.inputs["loss" if control == "loss" else "class_weight"], value)
        elif control == "kernel":
            user.choose(user.controls.kernel, value)
        elif control == "strategy":
            user.use_strategy(value)
        elif control == "view":
            user.keys(f"Ctrl+{list(VIEWS.values()).index(value) + 1}")
        elif control == "machine":
            strip = user.strip
            QTest.mouseClick(strip.viewport(), LEFT, pos=strip.cell(value).center())
        else:
            user.type(user.controls.inputs[control].field, str(value))
        user.wait()
        return value
