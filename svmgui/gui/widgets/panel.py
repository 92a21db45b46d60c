"""The base class of the panels, and the parts that several panels use."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from svmgui.core.fitting.dataset import Dataset
from svmgui.document.fit import Fit
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner, pause
from svmgui.gui.widgets.basics import Choice, bind, holder, label, row
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import tr

_LIFE_MS = 6000  # of a passing message


class Panel(QWidget):
    """A widget that shows something about the current fit, and keeps up while it is in sight.

    As soon as its `subject` changes, its Late results expire and `clear` is called. `compute`
    follows once the edits have paused.
    """

    needs_training_points = True  # or else an opened model reaches `compute_for`
    needs_one_plane = True  # so with a plane for each duel, it waits until one duel is open
    gives_solution_away = True  # so it waits while the user looks for the best line

    def __init__(self, results: Results) -> None:
        super().__init__()
        self.results = results
        self.workspace = results.workspace
        self.runner = Runner(self)
        self._subject: object = ()
        self._pause = pause(self, 70, self._compute_current)
        results.changed.connect(self.refresh)  # at once, even during a drag
        self.workspace.changed.connect(self.refresh)

    def subject(self, fit: Fit) -> object:
        """All that the panel depends on."""
        return fit.token, self.workspace.theme

    def clear(self, reason: str) -> None:
        """Show nothing out of date. The reason is empty when new figures are on their way."""

    def compute_for(self, fit: Fit) -> None:
        """Call `compute`. A panel that does not need the training points replaces this method."""
        if fit.data:
            self.compute(fit, fit.data)

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Start the work, in a Late result that is this panel's child, or in `runner`."""

    @property
    def machine(self) -> int:
        """The picked machine, or else the first."""
        picked = self.workspace.look.machine or 0
        fit = self.results.fit
        return picked if fit and picked < len(fit.model.machines.bias) else 0

    def is_needed(self) -> bool:
        """Whether the panel should keep up with its subject."""
        return self.isVisible()

    def titled(self, title: str, fit: Fit) -> str:
        """A figure's title, with the picked machine's name if there are several."""
        names = fit.machine_names()
        if len(names) < 2:
            return title
        return tr("{title}: {machine}", title=title, machine=names[self.machine])

    def refresh(self) -> None:
        """Clear, and soon compute, if the subject has changed. Cheap if it has not."""
        if not self.is_needed():
            return
        fit = self.results.current
        reason = self._obstacle()
        subject = self.subject(fit) if fit and not reason else (self.workspace.document, reason)
        if subject != self._subject:
            self._subject = subject
            self.runner.cancel()
            for result in self._late_results():
                result.expire(reason)
            self.clear(reason)
            self._pause.start()

    def forget(self) -> None:
        """Start afresh at the next refresh."""
        self._subject = ()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        unfinished = [result for result in self._late_results() if result.is_working]
        if unfinished or self.runner.busy or self._pause.isActive():
            self.forget()
        self._pause.stop()
        self.runner.cancel()
        for result in unfinished:
            result.clear()

    def _late_results(self) -> list[Late[Any]]:
        return [child for child in self.children() if isinstance(child, Late)]

    def _obstacle(self) -> str:
        document = self.workspace.document
        if document.model and self.needs_training_points:
            return tr(
                "This needs the training points, and a model file holds only its support vectors."
            )
        if document.training is None and document.model is None:
            return tr("This needs points of two classes.")
        if document.has_duels and self.needs_one_plane:
            return tr("This shows one duel at a time. Click a duel to open it.")
        waits = self.gives_solution_away or self.workspace.look.hidden  # for a question, all do
        if waits and self.workspace.is_solution_hidden:
            return self.workspace.why_hidden
        return self.results.refusal

    def _compute_current(self) -> None:
        if self._obstacle():
            return
        if fit := self.results.current:
            self.compute_for(fit)
        else:
            self.forget()


class MachineChoice(Choice):
    """Picks the same machine as the strip does. Lay out `labelled`, which a lone machine hides."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(tr("Classifier"), {}, lambda m: panel.workspace.change_look(machine=m))
        layout = row(label(tr("Classifier"), wrap=False), self)
        layout.setStretchFactor(self, 1)
        self.labelled = holder(layout)
        results, workspace = panel.results, panel.workspace
        bind(workspace, self.labelled, visible=lambda: workspace.has_many_classes)
        bind(
            workspace,
            self,
            visible=lambda: workspace.has_many_classes,
            options=lambda: dict(enumerate(results.fit.machine_names())) if results.fit else {},
            value=lambda: panel.machine,
        )


def leave_out(
    workspace: Workspace, *parts: QWidget, unless: Callable[[], bool] = lambda: False
) -> None:
    """Leave these parts, which must be laid out already, out of every presentation.

    They stay while `unless` is true. That function may read the workspace's `panels`.
    """
    for part in parts:
        _StandIn(workspace, part, unless)


class _StandIn(QWidget):
    """Keeps a part's place in its layout, and the part inside it, out of sight.

    The part's owner goes on showing and hiding it as usual, and it returns as it was left.
    """

    def __init__(self, workspace: Workspace, part: QWidget, stays: Callable[[], bool]) -> None:
        super().__init__(part.parentWidget())
        self._workspace = workspace
        self._part = part
        self._stays = stays
        self.hide()
        workspace.presentation_changed.connect(self._follow)
        workspace.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        part = self._part
        goes = self._workspace.presenting and not self._stays()
        if goes == (part.parentWidget() is self):
            return
        home = self.parentWidget()
        layout = home.layout() if home else None
        assert layout is not None
        was_told = part.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)
        is_hidden = was_told and part.isHidden()
        if goes:
            layout.replaceWidget(part, self)
            part.setParent(self)
        else:
            layout.replaceWidget(self, part)
        part.setHidden(is_hidden)


class PassingMessage(QObject):
    """`current` is the text and whether it is a refusal, until time is up or there is an edit."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.current: tuple[str, bool] | None = None
        self._expiry = QTimer(self, singleShot=True, interval=_LIFE_MS)
        self._expiry.timeout.connect(self.forget)
        workspace.told.connect(self._tell)
        workspace.opened.connect(self.forget)
        workspace.edited.connect(self.forget)

    def forget(self) -> None:
        """Drop the message before its time is up."""
        self.current = None
        self.changed.emit()

    def _tell(self, text: str, refusal: bool) -> None:
        self.current = (text, refusal)
        self._expiry.start()
        self.changed.emit()
