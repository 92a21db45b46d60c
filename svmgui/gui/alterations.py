"""What changes the figures on screen: each is named beside them, and is one click from off."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmgui.core.settings import DEFAULTS
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import button, row
from svmgui.runtime.language import later, tr, tr_in

_LOSSES = {
    "hinge": later("hinge loss"),
    "logistic": later("logistic loss"),
    "squared": later("squared loss"),
}


class Alterations(QWidget):
    """`links` has one for each, by its setting's name. Only those in force are in sight."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        change = workspace.change_settings
        ways_off: dict[str, tuple[Callable[[], object], str]] = {
            "standardize": (partial(change, standardize=False), tr("Use the axes' own units")),
            "log": (partial(workspace.change_axes, log=()), tr("Use no logarithms")),
            "class_weight": (partial(change, class_weight=None), tr("Weigh all points alike")),
            "loss": (partial(change, loss=DEFAULTS.loss), tr("Use the hinge loss")),
            "min_recall": (partial(change, min_recall=None), tr("Put the threshold back")),
        }
        self.links = {
            name: button("", off, tip, link=True) for name, (off, tip) in ways_off.items()
        }
        self.setLayout(row(*self.links.values(), spacing=4))
        workspace.revised.connect(self._refresh)

    def _refresh(self) -> None:
        document = self._workspace.document
        settings = document.settings
        in_force = {
            "standardize": (tr("scaled"), settings.standardize),
            "log": (tr("logs"), document.plane and document.plane.log),
            "class_weight": (tr("class weights"), settings.class_weight),
            "loss": (tr(_LOSSES[settings.loss]), settings.loss != DEFAULTS.loss),
            "min_recall": (tr_in("in force", "moved threshold"), settings.min_recall),
        }
        self.setEnabled(self._workspace.editable)
        for name, (text, is_on) in in_force.items():
            self.links[name].setText(f"{text} ×" if self._workspace.editable else text)
            self.links[name].setVisible(bool(is_on))
