"""C, or ν in its place: the switch between them, and what ν has come to."""

import math
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from svmgui.analysis.nu import Shares, highest_nu, matching_C, matching_nu, shares_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.settings import DEFAULTS, conflict
from svmgui.document.fit import Fit
from svmgui.gui.state.results import Results
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import label, row
from svmgui.gui.widgets.panel import Panel
from svmgui.runtime.language import later, tr

_USUAL_NU = 0.5  # where there is no machine to match


def obstacle(workspace: Workspace, **changes: Any) -> str | None:
    """Why the settings cannot have these changes. With two classes the strategy is never why."""
    wanted = workspace.document.settings.as_dict() | changes
    strategy = wanted["strategy"] if workspace.has_many_classes else DEFAULTS.strategy
    return conflict(strategy, wanted["loss"], wanted["C"], wanted["nu"])


def change_objective(workspace: Workspace, **changes: Any) -> None:
    """Change the loss or ν. With two classes a strategy that forbids it, unseen, gives way."""
    wanted = workspace.document.settings.as_dict() | changes
    is_forbidden = conflict(wanted["strategy"], wanted["loss"], wanted["C"], wanted["nu"])
    if is_forbidden and not workspace.has_many_classes:
        changes["strategy"] = DEFAULTS.strategy
    workspace.change_settings(**changes)


class CostSwitch(QWidget):
    """C | ν. Switching keeps about the same machine."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = results.workspace
        self.C = QToolButton()
        self.nu = QToolButton()
        group = QButtonGroup(self)
        for switch, symbol in ((self.C, "C"), (self.nu, "ν")):
            switch.setText(symbol)
            switch.setCheckable(True)
            switch.setObjectName("switch")
            switch.setAccessibleName(tr("Use {symbol}", symbol=symbol))
            switch.setFixedSize(20, 22)
            group.addButton(switch)
        self.C.setToolTip(tr("Set the cost of a point inside the margin."))
        self.C.clicked.connect(self._use_C)
        self.nu.clicked.connect(self._use_nu)
        self.setLayout(row(self.C, self.nu, spacing=0))
        self._workspace.revised.connect(self._refresh)

    def _use_C(self) -> None:
        fit = self._results.current
        if self._workspace.document.settings.nu is None:
            return
        matching = {"C": matching_C(fit.model, fit.data)} if fit and fit.data else {}
        self._workspace.change_settings(nu=None, **matching)

    def _use_nu(self) -> None:
        document = self._workspace.document
        fit = self._results.current
        if document.settings.nu is not None:
            return
        nu = _USUAL_NU
        if fit and fit.data:
            nu = matching_nu(fit.model, fit.data)
        elif training := document.training:
            nu = min(nu, highest_nu(training.data, training.settings))
        change_objective(self._workspace, nu=nu)

    def _refresh(self) -> None:
        reason = obstacle(self._workspace, nu=_USUAL_NU)
        self.nu.setEnabled(not reason)
        self.nu.setToolTip(
            reason or tr("In C's place, set the share of points that may be errors.")
        )
        (self.C if self._workspace.document.settings.nu is None else self.nu).setChecked(True)


class NuBounds(Panel):
    """ν's two bounds, and the C that it amounts to, for the picked machine."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.text = label(kind="note")
        self.setToolTip(
            tr("The shares of the machine's points, each counted by its class's weight.")
        )
        self.setLayout(row(self.text))

    def subject(self, fit: Fit) -> object:
        """The shares are those of one machine."""
        return fit.token, self.machine

    def clear(self, reason: str) -> None:
        """The words keep their room while the numbers are awaited."""
        self._write("…", "…", "…")
        self.text.setVisible(not reason)

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Count the margin errors and the support vectors."""
        m = self.machine

        def show(shares: Shares) -> None:
            C = data.machine_C(fit.model, m)
            machine = fit.machine_names()[m] if len(fit.infos) > 2 else ""
            # Rounded outwards, so that the bounds hold as they are written.
            errors = math.floor(100 * shares.errors + 1e-9)
            support = math.ceil(100 * shares.support - 1e-9)
            self._write(f"{errors}%", f"{support}%", f"{C:.3g}", machine)

        self.runner.run(lambda watch: shares_of(fit.model, data, m, watch), show, self.clear)

    def _write(self, errors: str, support: str, C: str, machine: str = "") -> None:
        text = later("Margin errors {errors} ≤ ν ≤ support vectors {support}, as with C = {C}")
        if machine:
            text = later(
                "Margin errors {errors} ≤ ν ≤ support vectors {support}, as with C = "
                "{C} for {machine}"
            )
        self.text.setText(tr(text, errors=errors, support=support, C=C, machine=machine))
