"""The left side of the window: the classes and the settings."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from svmgui.gui.results import Results
from svmgui.gui.sidebar.class_list import ClassList
from svmgui.gui.sidebar.controls import AxesBlock, Controls, MoreControls
from svmgui.gui.widgets.basics import bind, button, column, heading, unfolder
from svmgui.runtime.language import tr


class Sidebar(QWidget):
    """A column of controls, each of which changes the workspace at once and follows it."""

    def __init__(self, results: Results, choose_columns: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self.classes = ClassList(workspace)
        self.add_class = button(tr("+ Add class"), self.classes.add, link=True)
        self.axes = AxesBlock(workspace, choose_columns)
        self.controls = Controls(results)
        self.more = MoreControls(results)
        for part in (self.add_class, self.axes, self.controls, self.more):
            bind(workspace, part, enabled=lambda: workspace.editable)
        tip = tr("Choose the loss, the class weights, the scaling, and ν in place of C.")
        self.unfold = unfolder(tr("More settings"), self.more, tip)
        classes = (heading(tr("Classes")), self.classes, self.add_class)
        settings = (self.axes, self.controls, 8, self.unfold, self.more)
        self.setLayout(column(*classes, 10, *settings, None, margin=12, spacing=4))
        workspace.staged.connect(self._unfold_for_step)

    def _unfold_for_step(self) -> None:
        """A step of a lesson may ask for a control that is folded away."""
        step = self._workspace.step
        if step and {"loss", "weights"} & set(step.controls):
            self.unfold.setChecked(True)
