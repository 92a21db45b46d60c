"""What stands between the table's numbers and the axes: named, and one click from off."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from svmgui.core.plane import AXES, shown_names
from svmgui.document.document import Document
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import Choice, button, column, heading, holder, label, row
from svmgui.runtime.language import joined_names, tr

_WIDEST_TEXT = 180


class LogBoxes(QWidget):
    """A tick box for the logarithm of each axis. Mixed axes have one, for all their logarithms."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.boxes = [QCheckBox(), QCheckBox()]
        for axis, box in enumerate(self.boxes):
            box.clicked.connect(lambda _, axis=axis: self._toggle(axis))
        self.setLayout(column(*self.boxes, spacing=4))
        workspace.revised.connect(self._refresh)

    def _toggle(self, axis: int) -> None:
        document = self._workspace.document
        log = _logged(document) ^ set(_groups(document)[axis])
        self._workspace.change_axes(log=tuple(sorted(log)))
        self._refresh()  # the tick follows the document, which may refuse

    def _refresh(self) -> None:
        document = self._workspace.document
        groups = _groups(document)
        for axis, box in enumerate(self.boxes):
            box.setVisible(axis < len(groups))
        for box, group in zip(self.boxes, groups, strict=False):
            names = joined_names(shown_names(document.feature_names)[index] for index in group)
            text = tr("Log of {names}", names=names)
            cut = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_TEXT)
            box.setText(cut.replace("&", "&&"))
            box.setToolTip(f"<p>{escape(text)}</p>")
            box.setChecked(group[0] in _logged(document))


def _logged(document: Document) -> set[int]:
    return set(document.plane.log if document.plane else ())


def _groups(document: Document) -> list[tuple[int, ...]]:
    """The columns that each tick box stands for. One that has no logarithm gets none."""
    plane = document.plane
    if plane and plane.is_mixed:
        return [plane.log] if plane.log else []
    logged = _logged(document)
    can_change = document.model is None and len(document.X) > 0
    return [
        (index,)
        for index in dict.fromkeys(plane.pair if plane else (0, 1))
        if index in logged or (can_change and document.rows[:, index].min() > 0)
    ]


class AxesBlock(QWidget):
    """Hidden while the axes are just two columns. `choose` opens the table's columns."""

    def __init__(self, workspace: Workspace, choose: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace
        self.kind = Choice(
            tr("Kind of axes"),
            {kind: tr(title) for kind, title in AXES.items() if kind != "columns"},
            lambda kind: workspace.change_axes(axes=kind, rank=0),
            tr("How the two axes are made from the table's columns."),
        )
        self.note = label(kind="note")
        self.logs = LogBoxes(workspace)
        self.again = button(
            tr("Learn again"),
            workspace.change_axes,
            tr(
                "The axes stay put while you edit. This makes them afresh from the training points."
            ),
            link=True,
        )
        self.choose = button(tr("Choose…"), choose, tr("Other columns, or other axes."), link=True)
        self._chosen = holder(
            column(self.kind, self.note, row(self.again, self.choose, None), spacing=2)
        )
        self.setLayout(column(heading(tr("Axes")), self._chosen, self.logs, 4, spacing=4))
        workspace.revised.connect(self._refresh)

    def _refresh(self) -> None:
        plane = self._workspace.document.plane
        self.setVisible(plane is not None)
        self.setEnabled(self._workspace.editable)
        if plane is None:
            return
        width = len(plane.weights)
        self._chosen.setVisible(plane.kind != "columns" and width > 1)
        self.kind.show_value(plane.kind)
        note = tr("From {width:,} columns.", width=width)
        if plane.rank:
            note = tr(
                "Pair no. {number} from {width:,} columns.", number=plane.rank + 1, width=width
            )
        self.note.setText(note)
