"""The left side of the window: classes, settings, and what to show."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QWidget

from svmgui.document.look import applies
from svmgui.gui.results import Results
from svmgui.gui.sidebar.class_list import ClassList
from svmgui.gui.sidebar.controls import AxesBlock, Controls, MoreControls
from svmgui.gui.widgets.basics import Choice, button, column, heading, holder, label, row
from svmgui.runtime.language import later, tr


class Layer(NamedTuple):
    """Something drawn over the regions, which a tick box and a key turn on and off."""

    title: str
    key: str
    tip: str


LAYERS = {  # by their fields in a Look
    "margins": Layer(later("Margins"), "M", later("Where a class's closest duel reaches 1.")),
    "support": Layer(
        later("Support vectors"),
        "V",
        later("The points with α > 0: they alone hold up the boundary."),
    ),
    "ambiguity": Layer(
        later("Ties and ambiguous zones"),
        "T",
        later("Hatch the places where the machines do not settle it."),
    ),
    "arrows": Layer(
        later("Arrows of the columns"), "W", later("Where a row goes when one of its values rises.")
    ),
    "hulls": Layer(
        later("Convex hulls"),
        "H",
        later("Their nearest points are as far apart as the hard margin is wide."),
    ),
    "numbers": Layer(
        later("α, ξ and f = ±1"), "N", later("Write them on the canvas, wherever there is room.")
    ),
    "machine_lines": Layer(
        later("Each machine's line"),
        "O",
        later("The whole line f = 0 of every machine, in its classes' colours."),
    ),
}


class Sidebar(QWidget):
    """Every control changes the workspace at once, and follows it."""

    def __init__(self, results: Results, choose_columns: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self.classes = ClassList(workspace)
        self.add_class = button(tr("+ Add class"), self.classes.add, link=True)
        self.axes = AxesBlock(workspace, choose_columns)
        self.controls = Controls(results)
        self.more = MoreControls(workspace)
        self.layers = {name: QCheckBox(tr(layer.title)) for name, layer in LAYERS.items()}
        for name, box in self.layers.items():
            box.setToolTip(tr(LAYERS[name].tip))
            box.clicked.connect(lambda on, name=name: workspace.change_look(**{name: on}))
        self._show_heading = heading(tr("Show"))
        self.shading = Choice(
            tr("Class to shade by"),
            {},
            lambda k: workspace.change_look(focus=k),
            tr("Shade by the winner's votes or probability, or by one class's."),
        )
        self._shading_row = holder(row(label(tr("Shade by"), wrap=False), self.shading))
        self.unfold = button("", self._toggle_more, link=True)
        self.setLayout(
            column(
                heading(tr("Classes")),
                self.classes,
                self.add_class,
                4,
                self.axes,
                self.controls,
                4,
                self._show_heading,
                self._shading_row,
                *self.layers.values(),
                4,
                self.unfold,
                self.more,
                None,
                margin=12,
                spacing=4,
            )
        )
        self._show_more(False)
        workspace.look_changed.connect(self._refresh)
        workspace.revised.connect(self._refresh)

    def _toggle_more(self) -> None:
        self._show_more(self.more.isHidden())

    def _show_more(self, shown: bool) -> None:
        self.more.setVisible(shown)
        arrow = "▾" if shown else "▸"
        self.unfold.setText(f"{arrow} " + tr("More: loss, weights, scaling"))

    def _refresh(self) -> None:
        look = self._workspace.look
        document = self._workspace.document
        self.add_class.setEnabled(self._workspace.editable)
        for name, box in self.layers.items():
            box.setChecked(getattr(look, name))
            box.setVisible(applies(name, document, look))
        hinge = document.settings.loss_info.has_support_vectors
        shaded = look.view in ("votes", "probability")
        self.layers["margins"].setText(tr("Margins") if hinge else tr("The lines f = ±1"))
        self._shading_row.setVisible(shaded)
        offers = (self._shading_row, *self.layers.values())
        self._show_heading.setVisible(not all(each.isHidden() for each in offers))
        self.shading.offer(
            {None: tr("The winner")} | {k: info.name for k, info in enumerate(document.classes)}
        )
        self.shading.show_value(look.focus)
