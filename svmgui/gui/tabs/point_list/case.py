"""The lines under the Points table: the KKT condition that holds at one point."""

import re

import numpy as np
from PySide6.QtWidgets import QWidget

from svmgui.gui.state.results import Results
from svmgui.gui.tabs.point_list.report import MachineFacts
from svmgui.gui.widgets.basics import column
from svmgui.gui.widgets.plot import GRAB_DISTANCE
from svmgui.gui.widgets.steady import steady_label
from svmgui.runtime.language import later, tr

_INVITATION = later("Select a point, or point at one, to see its KKT condition.")
_LINES = 3  # always kept free, so that the table stays still


class PointCase(QWidget):
    """Of the one selected point, or else of the one under the probe."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._report: MachineFacts | None = None
        self.text = steady_label(_LINES)
        self.setLayout(column(self.text))
        results.workspace.selection_changed.connect(self._refresh)
        results.workspace.probe_moved.connect(self._refresh)

    def show_report(self, report: MachineFacts | None) -> None:
        """None while there are no figures."""
        self._report = report
        self._refresh()

    def _refresh(self) -> None:
        report = self._report
        document = self._results.workspace.document
        if not (report and report.inspection and report.fit.document is document):
            self.text.clear()
            return
        row = self._row()
        self.text.setEnabled(row is not None)
        invitation = "" if self._results.workspace.presenting else tr(_INVITATION)
        text = invitation if row is None else report.case_at(row)
        self.text.setText(re.sub(r" ([=<≤≥]) ", "\xa0\\1\xa0", text))  # a relation stays whole

    def _row(self) -> int | None:
        workspace = self._results.workspace
        if len(workspace.selection) == 1:
            return int(workspace.selection[0])
        if workspace.probe is None or not self.isVisible():
            return None
        if (order := self._results.order()) is None:
            return None
        x, y = order.viewport.to_pixels(workspace.document.X)
        probe_x, probe_y = order.viewport.to_pixels(np.array([workspace.probe]))
        distances = np.hypot(x - probe_x, y - probe_y)
        return int(distances.argmin()) if distances.min() < GRAB_DISTANCE else None
