"""The line under the Points table on the rows that were classified."""

from PySide6.QtWidgets import QWidget

from svmgui.gui.state.results import Results
from svmgui.gui.widgets.basics import button, column, label, row
from svmgui.runtime.language import tr


class ClassifiedLine(QWidget):
    """It is in sight only while the document has rows to classify."""

    def __init__(self, parent: QWidget, results: Results) -> None:
        super().__init__(parent)
        self._results = results
        workspace = results.workspace
        self.summary = label(kind="note")
        self.save = button(
            tr("Save the classified rows…"),
            workspace.classified_wanted.emit,
            tr("Every cell of each row, with its predicted class and probabilities."),
            link=True,
        )
        self.clear = button(
            tr("Clear"),
            workspace.clear_unlabelled,
            tr("Take the rows with no label off the canvas."),
            link=True,
        )
        self.setLayout(column(self.summary, row(self.save, None, self.clear), spacing=2))
        self._refresh()
        workspace.revised.connect(self._refresh)
        results.changed.connect(self._refresh)

    def _refresh(self) -> None:
        rows = self._results.workspace.document.unlabelled
        fit = self._results.fit
        self.setVisible(rows is not None)
        if fit and fit.classified and fit.document.unlabelled is rows:
            self.summary.setText(tr("{statement}.", statement=fit.classified.summary()))
        elif rows:
            self.summary.setText(tr("Rows with no label: {count:,}.", count=len(rows)))
