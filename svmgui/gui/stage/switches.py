"""The row under the plot. Its switches show or hide a layer, and are the key to its marks."""

from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from svmgui.document.look import applies
from svmgui.gui.widgets.basics import Choice, Flow, bind, button, holder, label, plain_tip, row
from svmgui.gui.workspace import Workspace
from svmgui.plot.key import SWITCHED, draw_symbol
from svmgui.runtime.language import later, tr

_ICON = 16
_SHARPNESS = 3  # pixels of an icon's image to one on the screen


class Layer(NamedTuple):
    """Something drawn over the regions, which a switch and a key turn on and off."""

    title: str
    key: str
    tip: str


LAYERS = {  # by their fields in a Look
    "support": Layer(
        later("Support vectors"),
        "V",
        later(
            "The ringed points are the support vectors. They hold the boundary in place, and "
            "the other points have no effect on it."
        ),
    ),
    "margins": Layer(
        later("Margins"),
        "M",
        later(
            "The margin is the gap on both sides of the boundary, which training makes as wide as "
            "it can. The dashed lines are its edges."
        ),
    ),
    "ambiguity": Layer(
        later("Ties"),
        "T",
        later("Hatching marks the places where the classifiers do not agree on one class."),
    ),
    "arrows": Layer(
        later("Arrows of the columns"),
        "W",
        later("Each arrow shows which way a row moves when its value in that column rises."),
    ),
    "hulls": Layer(
        later("Convex hulls"),
        "H",
        later("A hull wraps a class tightly. The widest margin spans the gap between two hulls."),
    ),
    "numbers": Layer(
        later("Values of α and ξ"),
        "N",
        later("Write each support vector's multiplier α and slack ξ beside it."),
    ),
    "machine_lines": Layer(
        later("Each classifier's line"),
        "O",
        later("Draw the whole boundary of every classifier, in the colours of its classes."),
    ),
}


class Switches(Flow):
    """A switch for each usual layer, a menu of the others, and the choice of what to shade by."""

    def __init__(self, workspace: Workspace) -> None:
        switches = {name: _switch() for name in SWITCHED}
        more = _switch()
        shading = Choice(
            tr("Class to shade by"),
            {},
            lambda k: workspace.change_look(focus=k),
            tr("Shade by the votes or the probability of the winning class, or of one class."),
        )
        shading.setMinimumContentsLength(10)
        shade = holder(row(label(tr("Shade by"), "note", wrap=False), shading))
        tip = tr("Move and zoom the plot so that every point is in sight.")
        zoom = button(tr("Zoom to fit"), workspace.fit_to_data, tip, link=True)
        super().__init__(*switches.values(), more, shade, last=zoom)
        self._workspace = workspace
        self.switches, self.more, self.shading, self.zoom = switches, more, shading, zoom
        layers = {name: _action_for(workspace, name, self) for name in LAYERS}
        for name, switch in switches.items():
            switch.setDefaultAction(layers[name])
            bind(workspace, switch, visible=layers[name].isVisible)
        menu = QMenu(self, toolTipsVisible=True)
        menu.addActions([action for name, action in layers.items() if name not in SWITCHED])
        more.setText(tr("More") + " ▾")
        more.setAccessibleName(tr("More things to show"))
        more.setMenu(menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        bind(workspace, more, visible=lambda: not menu.isEmpty())
        bind(workspace, shading, options=self._shadings, value=lambda: workspace.look.focus)
        bind(workspace, shade, visible=lambda: workspace.look.view in ("votes", "probability"))
        workspace.theme_changed.connect(self._draw_icons)
        self._draw_icons()

    def _shadings(self) -> dict[int | None, str]:
        names = (info.name for info in self._workspace.document.classes)
        return {None: tr("The winner"), **dict(enumerate(names))}

    def _draw_icons(self) -> None:
        for name, mark in SWITCHED.items():
            image = QPixmap(QSize(_ICON, _ICON) * _SHARPNESS)
            image.setDevicePixelRatio(_SHARPNESS)
            image.fill(Qt.GlobalColor.transparent)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_symbol(painter, mark, _ICON / 2, _ICON / 2, self._workspace.theme)
            self.switches[name].defaultAction().setIcon(QIcon(image))


def _switch() -> QToolButton:
    switch = QToolButton()
    switch.setObjectName("switch")
    switch.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return switch


def _action_for(workspace: Workspace, name: str, parent: QWidget) -> QAction:
    action = QAction(parent, checkable=True)
    action.triggered.connect(lambda: workspace.change_look(**{name: action.isChecked()}))
    return bind(
        workspace,
        action,
        visible=lambda: applies(name, workspace.document, workspace.look),
        checked=lambda: getattr(workspace.look, name),
        text=lambda: tr(_layer_now(workspace, name).title),
        tip=lambda: plain_tip(f"{tr(_layer_now(workspace, name).tip)} ({LAYERS[name].key})"),
    )


def _layer_now(workspace: Workspace, name: str) -> Layer:
    """Return a layer with words for what its mark means under the present view and settings."""
    layer, settings = LAYERS[name], workspace.document.settings
    if name == "margins" and not settings.loss_info.has_support_vectors:
        tip = later("Under this loss there is no margin. The dashed lines are where f is ±1.")
        return layer._replace(title=later("The lines f = ±1"), tip=tip)
    if name == "ambiguity" and workspace.look.view == "probability":
        tip = later("Hatching marks the places where the predicted class is not the likeliest one.")
        return layer._replace(title=later("Close calls"), tip=tip)
    if name == "ambiguity" and settings.strategy_for(workspace.document.class_count).claims:
        return layer._replace(title=later("Several claims"))
    return layer
