"""The one way to copy and save a chart, a table or a working."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QStyle, QWidget

from svmgui.exports.latex import LatexTable, latex_of
from svmgui.gui.widgets.basics import bind, icon_button
from svmgui.gui.widgets.dialog import write_file
from svmgui.gui.workspace import Workspace
from svmgui.plot.paper.files import PICTURE_FORMATS
from svmgui.plot.paper.plate import Legend, Plate, plate_of
from svmgui.plot.text import check_letters
from svmgui.plot.viewport import names_in
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused, tr

_TEX = ".tex"
LOWER_RIGHT = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight
UPPER_RIGHT = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight


class FigureOffer(QObject):
    """A figure that `widget` shows, which its `button` and a right click on it then offer.

    `plate` and `latex` are called only while the widget is in sight and enabled, and `is_ready`.
    The button lies over a `corner` of the widget. With no corner, the caller lays it out.
    """

    def __init__(
        self,
        widget: QWidget,
        workspace: Workspace,
        name: str,
        is_ready: Callable[[], object],
        plate: Callable[[], Plate],
        latex: Callable[[], str] | None = None,
        corner: Qt.AlignmentFlag | None = LOWER_RIGHT,
    ) -> None:
        super().__init__(widget)
        self.widget = widget
        self.name = name
        self.is_ready = is_ready
        self.gives_solution_away = True
        self._workspace = workspace
        self._plate = plate
        self._latex = latex
        if widget.contextMenuPolicy() != Qt.ContextMenuPolicy.CustomContextMenu:
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(
                lambda place: self._pop_up(widget.mapToGlobal(place))
            )
            self.button = icon_button(tr("Copy or save: {name}", name=name), "save", self._drop)
            if corner is not None:
                self._corner = corner
                self.button.setParent(widget)
                widget.installEventFilter(self)
            bind(workspace, self.button, visible=lambda: not workspace.presenting)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            way, size = Qt.LayoutDirection.LeftToRight, self.button.sizeHint()
            self.button.setGeometry(QStyle.alignedRect(way, self._corner, size, watched.rect()))
        return False

    @property
    def is_open(self) -> bool:
        """Whether the figure is in sight, is up to date, and gives no hidden solution away."""
        if self.gives_solution_away and self._workspace.is_solution_hidden:
            return False
        return self.widget.isVisible() and self.widget.isEnabled() and bool(self.is_ready())

    def fill(self, menu: QMenu) -> None:
        """Add to a menu all that can be done with the figure."""
        self._add(menu, tr("Copy as a picture"), self._copy_picture)
        if self._latex:
            self._add(menu, tr("Copy as LaTeX"), self._copy_latex)
        menu.addSeparator()
        for extension, (kind, _) in PICTURE_FORMATS.items():
            self._add(menu, tr("Save as {kind}…", kind=kind), partial(self._save, kind, extension))
        if self._latex:
            self._add(menu, tr("Save as LaTeX…"), partial(self._save, "LaTeX", _TEX))

    def save_picture(self) -> None:
        """Ask for a PNG file, and write the figure to it."""
        self._try(partial(self._save, "PNG", ".png"))

    def _add(self, menu: QMenu, text: str, deed: Callable[[], None]) -> None:
        menu.addAction(text, lambda: self._try(deed)).setEnabled(self.is_open)

    def _try(self, deed: Callable[[], None]) -> None:
        try:
            if not self.is_open:  # a fit can arrive while the menu is up
                raise refused("The figure has just changed. Try again.")
            deed()
        except SvmguiError as error:
            self._workspace.tell(str(error), refusal=True)

    def _drop(self) -> None:
        self._pop_up(self.button.mapToGlobal(self.button.rect().bottomLeft()))

    def _pop_up(self, place: QPoint) -> None:
        menu = QMenu(self.widget.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        own = self.widget.findChildren(
            FigureOffer, options=Qt.FindChildOption.FindDirectChildrenOnly
        )
        if len(ready := [offer for offer in own if offer.is_open]) > 1:
            for offer in ready:
                offer.fill(menu.addMenu(offer.name))
        else:
            self.fill(menu)
        menu.popup(place)

    def _legible_plate(self) -> Plate:
        check_letters(*names_in(self._workspace.document))
        return self._plate()

    def _copy_picture(self) -> None:
        QApplication.clipboard().setImage(self._legible_plate().image())
        self._workspace.tell(tr("Copied “{name}” as a picture.", name=self.name))

    def _copy_latex(self) -> None:
        assert self._latex is not None
        QApplication.clipboard().setText(self._latex())
        self._workspace.tell(tr("Copied “{name}” as LaTeX.", name=self.name))

    def _save(self, kind: str, extension: str) -> None:
        """Save the figure as it is now, whatever happens while the file dialog is open."""
        if self._latex and extension == _TEX:
            content = self._latex().encode()
        else:
            content = self._legible_plate().file(extension)
        workspace = self._workspace
        words = "".join(letter for letter in self.name if letter.isalnum() or letter == " ")
        name = "-".join([Path(workspace.name).stem, *words.lower().split()]) + extension
        kinds = f"{kind} (*{extension})"
        write_file(self.widget, workspace, tr("Save the figure"), kinds, name, lambda _: content)


def offer_table(
    widget: QWidget,
    workspace: Workspace,
    name: str,
    is_ready: Callable[[], object],
    content: Callable[[], tuple[Legend, LatexTable]],
) -> FigureOffer:
    """Offer a table, whose `content` serves both its pictures and its LaTeX.

    The caller lays out the offer's button, which would otherwise cover a cell.
    """
    return FigureOffer(
        widget,
        workspace,
        name,
        is_ready,
        lambda: plate_of(*content()),
        lambda: table_latex(*content()),
        corner=None,
    )


def table_latex(legend: Legend, table: LatexTable) -> str:
    """Write a table as LaTeX, with its legend as a comment above it."""
    return latex_of(tr("{title}. {caption}", title=legend.title, caption=legend.caption), [table])
