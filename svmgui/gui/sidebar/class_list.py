"""The list of classes: pick, add, rename, recolour, mark as unknown and delete."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QHeaderView, QTreeWidget, QTreeWidgetItem

from svmgui.analysis.rounding import signed
from svmgui.document.document import Document
from svmgui.document.rows import with_unknown_class
from svmgui.gui.workspace import Workspace
from svmgui.plot.markers import class_icon
from svmgui.plot.scene import colour_of
from svmgui.runtime.language import later, plural, tr

_ROW = 24
_MOST_ROWS = 6
_SIGN = 1  # columns
_COUNT = 2
_UNKNOWN = later(
    "The model now predicts the points of {name}, and no longer learns from them. "
    "Undo takes it back."
)
_MERGED = later("{old} was merged into {new}. Undo parts them again.")


class ClassList(QTreeWidget):
    """A row for each class. The current row is the picked class, on which the methods act."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(columnCount=3)
        self._workspace = workspace
        self._shown: object = None
        self._figures: object = None
        self.setObjectName("classes")
        self.setAccessibleName(tr("Classes"))
        self.setToolTip(
            tr(
                "The highlighted class is the current one: a click on the plot adds a point of "
                "it. Double-click a class to rename it."
            )
        )
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setIconSize(QSize(16, 16))
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section in (_SIGN, _COUNT):
            self.header().setSectionResizeMode(section, QHeaderView.ResizeMode.ResizeToContents)
        self.currentItemChanged.connect(lambda: workspace.pick_class(self.currentIndex().row()))
        self.itemClicked.connect(self._clicked)
        self.itemDoubleClicked.connect(self._double_clicked)
        # Queued, since a rename rebuilds the list whose editor is still reporting it.
        self.itemDelegate().closeEditor.connect(self._renamed, Qt.ConnectionType.QueuedConnection)
        workspace.changed.connect(self._refresh)

    def add(self) -> None:
        """Make a class with an unused name, and pick it."""
        workspace = self._workspace
        name = workspace.whole.unused_name()
        if workspace.edit(lambda document: document.with_class(name)):
            workspace.pick_class(workspace.whole.index_of(name) or 0)

    def rename(self) -> None:
        """Open an editor on the name. Typing another class's name merges the two."""
        if self._workspace.editable and self.state() != QTreeWidget.State.EditingState:
            self.editItem(self._items()[self._workspace.current_class], 0)

    def delete(self) -> None:
        """Delete the picked class with its points, in one undo step."""
        self._workspace.edit(lambda document: document.without_class(self._workspace.current_class))

    def swap_signs(self) -> None:
        """Make the other of two classes +1, in one undo step."""
        self._workspace.edit(Document.with_signs_swapped)

    def mark_unknown(self) -> None:
        """Turn the picked class's points into rows to classify, in one undo step."""
        workspace = self._workspace
        k = workspace.current_class
        name = workspace.whole.classes[k].name
        if workspace.edit(partial(with_unknown_class, k=k)):
            workspace.tell(tr(_UNKNOWN, name=name))

    def recolour(self) -> None:
        """Ask for the picked class's colour, without waiting for the answer."""
        workspace = self._workspace
        k = self._workspace.current_class
        dialog = QColorDialog(QColor(colour_of(workspace.whole.classes[k])), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(
            lambda colour: workspace.edit(lambda d: d.recoloured(k, colour.name()))
        )
        dialog.open()

    def _clicked(self, item: QTreeWidgetItem, section: int) -> None:
        if section == _SIGN and item.text(_SIGN):
            self.swap_signs()

    def _double_clicked(self, item: QTreeWidgetItem, section: int) -> None:
        if section != _SIGN:
            self.rename()

    def _items(self) -> list[QTreeWidgetItem]:
        return [item for k in range(self.topLevelItemCount()) if (item := self.topLevelItem(k))]

    def _renamed(self) -> None:
        workspace = self._workspace
        classes = workspace.whole.classes
        for k, (item, info) in enumerate(zip(self._items(), classes, strict=True)):
            if (name := item.text(0)) != info.name:
                item.setText(0, info.name)
                workspace.edit(partial(Document.renamed, k=k, name=name))
                if len(workspace.whole.classes) < len(classes):
                    workspace.tell(tr(_MERGED, old=info.name, new=name))
                return

    def _refresh(self) -> None:
        workspace = self._workspace
        classes = workspace.whole.classes
        theme = workspace.theme
        counts = workspace.whole.counts.tolist()
        signs = workspace.whole.signs
        is_model = workspace.whole.model is not None
        figures = (counts, signs, is_model, workspace.current_class)
        if (self._shown, self._figures) == ((classes, theme), figures):
            return
        self._figures = figures
        self.blockSignals(True)
        if self._shown != (classes, theme):
            self._shown = (classes, theme)
            self.clear()
            for info in classes:
                item = QTreeWidgetItem(self, [info.name])
                item.setIcon(0, class_icon(info, theme))
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setToolTip(
                    _SIGN,
                    tr("In formulas, one class is y = +1 and the other −1. Click to swap them."),
                )
                item.setForeground(_SIGN, QColor(theme.accent))
                item.setForeground(_COUNT, QColor(theme.muted))
                item.setTextAlignment(
                    _COUNT, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                )
            self.setFixedHeight(
                _ROW * len(classes) + 2 if len(classes) <= _MOST_ROWS else int(_ROW * 5.5)
            )
        items = self._items()
        self.setColumnHidden(_SIGN, not signs)
        for k, (item, count) in enumerate(zip(items, counts, strict=True)):
            item.setText(_SIGN, signed(signs[k]) if k in signs else "")
            if is_model and workspace.whole.has_duels:  # only each duel has its vectors
                text = ""
            elif is_model:
                text = plural("{count:,} vector", "{count:,} vectors", count)
            else:
                text = plural("{count:,} point", "{count:,} points", count)
            item.setText(_COUNT, f"{text} ")
        self.setCurrentItem(items[workspace.current_class])
        self.blockSignals(False)
