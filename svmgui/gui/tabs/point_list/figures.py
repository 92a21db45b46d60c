"""What stands above the Points table: the machine, its signs, its units and its numbers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmgui.core.scaling import Scaling
from svmgui.document.document import Document
from svmgui.gui.tabs.point_list.report import MachineFacts
from svmgui.gui.widgets.basics import Line, button, column, label, row
from svmgui.gui.widgets.offstage import leave_out
from svmgui.gui.widgets.panel import MachineChoice, Panel
from svmgui.runtime.language import tr


class MachineFigures(QWidget):
    """The numbers are greyed while newer ones are on their way."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel = panel
        workspace = panel.workspace
        self.machines = MachineChoice(panel)
        self.positive = Line(kind="")
        self.swap = button(
            tr("Swap +1 and −1"),
            lambda: workspace.edit(Document.with_signs_swapped),
            tr("The boundary stays. y, w, b and f change their signs."),
            link=True,
        )
        self.units = label(tr("These are in standardised units."), "warning")
        self.unscale = button(
            tr("Use the points as they are"),
            lambda: workspace.change_settings(standardize=False),
            tr("Fit again with no scaling, as a textbook's exercise does."),
            link=True,
        )
        self.formula = label()
        self.summary = label()
        self.sums = label()
        self.remarks = label(kind="note")
        self._numbers = (self.formula, self.summary, self.sums, self.remarks)
        for text in self._numbers:
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the figure's is used
        self.setLayout(
            column(
                self.machines.labelled,
                row(self.positive, None, self.swap),
                self.formula,
                self.units,
                self.unscale,
                self.summary,
                self.sums,
                self.remarks,
            )
        )
        leave_out(workspace, self.machines.labelled, self.swap, self.unscale, self.remarks)

    def clear(self, reason: str) -> None:
        """With a reason, there will be no numbers, and it stands in their place."""
        workspace = self._panel.workspace
        document = workspace.document
        self.machines.refresh()
        self.swap.setVisible(bool(document.signs) and workspace.editable)
        if document.signs:
            _, positive = document.signs
            self.positive.setText(
                tr("y = +1 is class {name}", name=document.classes[positive].name)
            )
        elif reason:
            self.positive.clear()
        self.positive.setEnabled(bool(document.signs))  # or it waits for the machine
        is_scaled = document.scaling != Scaling() and not reason
        self.units.setVisible(is_scaled)
        self.unscale.setVisible(is_scaled and workspace.editable)
        for text in self._numbers:
            text.setEnabled(bool(reason))
        if reason:
            self._write("", reason, "", "")

    def show_report(self, report: MachineFacts) -> None:
        """Of the picked machine."""
        fit = report.fit
        positive = fit.model.machines.sides[self._panel.machine, 0]
        self.positive.setText(tr("y = +1 is class {name}", name=fit.infos[positive].name))
        self.positive.setEnabled(True)
        self._write(
            report.formula, report.summary, "\n".join(report.sums), "\n".join(report.remarks)
        )

    def _write(self, *texts: str) -> None:
        for widget, text in zip(self._numbers, texts, strict=True):
            widget.setText(text)
            widget.setVisible(bool(text))
            widget.setEnabled(True)
