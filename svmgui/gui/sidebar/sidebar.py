"""The left side of the window: classes, settings, and what to show."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QWidget

from svmgui.document.look import applies
from svmgui.gui.results import Results
from svmgui.gui.sidebar.class_list import ClassList
from svmgui.gui.sidebar.controls import AxesBlock, Controls, MoreControls
from svmgui.gui.widgets.basics import (
    Choice,
    bind,
    button,
    column,
    heading,
    holder,
    label,
    row,
    tick_box,
)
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
    """A column of controls, each of which changes the workspace at once and follows it."""

    def __init__(self, results: Results, choose_columns: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self.classes = ClassList(workspace)
        self.add_class = button(tr("+ Add class"), self.classes.add, link=True)
        self.axes = AxesBlock(workspace, choose_columns)
        self.controls = Controls(results)
        self.more = MoreControls(workspace)
        for part in (self.add_class, self.axes, self.controls, self.more):
            bind(workspace, part, enabled=lambda: workspace.editable)
        self.layers = {name: self._box_for(name) for name in LAYERS}
        bind(workspace, self.layers["margins"], text=self._name_of_margins)
        self.shading = Choice(
            tr("Class to shade by"),
            {},
            lambda k: workspace.change_look(focus=k),
            tr("Shade by the winner's votes or probability, or by one class's."),
        )
        bind(workspace, self.shading, options=self._shadings, value=lambda: workspace.look.focus)
        shading = holder(row(label(tr("Shade by"), wrap=False), self.shading))
        bind(workspace, shading, visible=self._is_shaded)
        show = heading(tr("Show"))
        bind(workspace, show, visible=lambda: self._is_shaded() or any(map(self._offers, LAYERS)))
        self.unfold = button("", lambda: self._show_more(self.more.isHidden()), link=True)
        self.setLayout(
            column(
                heading(tr("Classes")),
                self.classes,
                self.add_class,
                4,
                self.axes,
                self.controls,
                4,
                show,
                shading,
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
        workspace.staged.connect(self._unfold_for_step)

    def _unfold_for_step(self) -> None:
        """A step of a lesson may ask for a control that is folded away."""
        step = self._workspace.step
        if step and {"loss", "weights"} & set(step.controls):
            self._show_more(True)

    def _show_more(self, shown: bool) -> None:
        self.more.setVisible(shown)
        arrow = "▾" if shown else "▸"
        self.unfold.setText(f"{arrow} " + tr("More: loss, weights, scaling"))

    def _box_for(self, layer: str) -> QCheckBox:
        workspace = self._workspace
        title, _, tip = LAYERS[layer]
        box = tick_box(tr(title), lambda on: workspace.change_look(**{layer: on}), tr(tip))
        offered = partial(self._offers, layer)
        return bind(workspace, box, visible=offered, checked=lambda: getattr(workspace.look, layer))

    def _shadings(self) -> dict[int | None, str]:
        names = (info.name for info in self._workspace.document.classes)
        return {None: tr("The winner"), **dict(enumerate(names))}

    def _offers(self, layer: str) -> bool:
        return applies(layer, self._workspace.document, self._workspace.look)

    def _is_shaded(self) -> bool:
        workspace = self._workspace
        return workspace.look.view in ("votes", "probability") and not workspace.shows_triangle

    def _name_of_margins(self) -> str:
        is_hinge = self._workspace.document.settings.loss_info.has_support_vectors
        return tr("Margins") if is_hinge else tr("The lines f = ±1")
