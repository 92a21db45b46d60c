"""A result that is computed in the background, and so comes late."""

from collections.abc import Callable, Iterable
from typing import Generic, Literal, TypeVar

from PySide6.QtCore import QObject, Signal

from svmgui.gui.runner import Runner
from svmgui.gui.workspace import Workspace
from svmgui.runtime.watch import Watch

T = TypeVar("T")
_Phase = Literal["idle", "on request", "working"]
PATIENT_SECONDS = 3.0  # work that would take longer waits until the user asks for it


class Late(QObject, Generic[T]):
    """A result that is waiting, on request, refused or ready.

    Quick work begins at once. Slow work is on request: it begins when the user presses a button
    that calls `request`. A Panel expires its Late children whenever its subject changes, and
    stops their work when it is hidden. So a panel needs no more than this:

        def __init__(self, results):
            ...
            self.path: Late[Path] = Late(self, self.workspace, self._draw)
            self.trace = button(tr("Trace the path"), self.path.request)

        def compute(self, fit, data):
            self.path.start(
                lambda watch: path_of(fit.model, data, watch),
                seconds=fit.effort * FITS,
                stands=lambda: differ_only_in(fit.document, self.workspace.document, ["C"]),
            )

        def _draw(self):
            self.trace.setVisible(self.path.is_on_request)
            self.note.setText(self.path.refusal)
            if self.path.value: ...
    """

    changed = Signal()  # the state or the value is another

    def __init__(
        self, parent: QObject, workspace: Workspace, show: Callable[[], object] | None = None
    ) -> None:
        """Each change of the state or the value calls `show`, and updates what `bind` has bound."""
        super().__init__(parent)
        self.value: T | None = None  # the latest that the work gave
        self.refusal = ""  # why there will be no value
        self.runner = Runner(self)
        self._workspace = workspace
        self._submit: Callable[[], None] | None = None
        self._stands: Callable[[], bool] = lambda: False
        self._phase: _Phase = "idle"
        self.runner.rested.connect(self._finish)
        if show:
            self.changed.connect(show)

    @property
    def is_working(self) -> bool:
        """Whether the work is under way."""
        return self._phase == "working"

    @property
    def is_on_request(self) -> bool:
        """Whether the work is slow or was cancelled, so that only `request` begins it."""
        return self._phase == "on request"

    @property
    def stands(self) -> bool:
        """Whether the value, or the work under way, is still good after the edits since `start`."""
        return (self.is_working or self.value is not None) and self._stands()

    def start(
        self,
        work: Callable[[Watch], T],
        *,
        seconds: float = 0.0,
        stands: Callable[[], bool] = lambda: False,
    ) -> None:
        """Begin the work, or put it on request, unless an earlier result still stands.

        `seconds` is an estimate of the time that the work takes. `stands` says at any later time
        whether this work's result is still good.
        """
        self._start(lambda watch: [work(watch)], self._conclude, seconds, stands)

    def start_series(
        self,
        job: Callable[[Watch], Iterable[T]],
        *,
        seconds: float = 0.0,
        stands: Callable[[], bool] = lambda: False,
    ) -> None:
        """As `start`, for a job that yields several values. Each replaces the one before."""
        self._start(job, self.set, seconds, stands)

    def request(self) -> None:
        """Begin the work that was last given to `start`, however long it takes."""
        if self._submit:
            self.runner.cancel()
            self._submit()
            self._phase, self.value, self.refusal = "working", None, ""
            self._announce()

    def cancel(self) -> None:
        """Stop the work and put it on request. A value that it has given so far stays."""
        if self.is_working:
            self._enter("on request", self.value)

    def set(self, value: T) -> None:
        """Replace the value, as the work does when it gives one."""
        self.value = value
        self._announce()

    def refuse(self, reason: str) -> None:
        """Stop the work and drop the value, since there will be none for this reason."""
        self._enter("idle", refusal=reason)

    def clear(self, reason: str = "") -> None:
        """Forget the work and its value. Without a reason, the result waits for a `start`."""
        self._submit = None
        self.refuse(reason)

    def expire(self, reason: str = "") -> None:
        """As `clear`, unless the result still stands."""
        if not self.stands:
            self.clear(reason)

    def _start(
        self,
        job: Callable[[Watch], Iterable[T]],
        deliver: Callable[[T], None],
        seconds: float,
        stands: Callable[[], bool],
    ) -> None:
        if self.stands:
            return
        self._submit = lambda: self.runner.submit(job, deliver, self.refuse)
        self._stands = stands
        if seconds <= PATIENT_SECONDS or self._workspace.printing:  # a slide has no button
            self.request()
        else:
            self._enter("on request")

    def _conclude(self, value: T) -> None:
        self._phase = "idle"
        self.set(value)

    def _enter(self, phase: _Phase, value: T | None = None, refusal: str = "") -> None:
        self.runner.cancel()
        self._phase, self.value, self.refusal = phase, value, refusal
        self._announce()

    def _finish(self) -> None:
        if self.is_working:
            self._phase = "idle"
            self._announce()

    def _announce(self) -> None:
        self._workspace.announce(self.changed, soon=self._workspace.history.is_continuing)
