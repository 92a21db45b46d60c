"""What follows from the document: the fit at once, then its calibration and cross-validation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal, SignalInstance

from svmgui.core.model import Model
from svmgui.document.document import Document, share_points
from svmgui.document.duels import Duel, duels_of
from svmgui.document.fit import Fit, fit_document
from svmgui.evaluation.score import Score
from svmgui.evaluation.validation import FOLDS, Validation, cross_validate
from svmgui.gui.late import Late
from svmgui.gui.runner import Runner, pause
from svmgui.gui.workspace import Workspace
from svmgui.plot.backdrop import Backdrop, Order
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch

_CANCELLED_NOTE = later("Cancelled.")
SLOW_NOTE = later("Measuring the accuracy would take a while.")
_QUICK_EFFORT = 0.03  # such a fit is calibrated at once, if the picture needs it
_PAUSE_MS = 60  # between edits, before the work that is not the picture begins
_DUELS_PAUSE_MS = 300  # the triangle is painted after the fit, and that work would hold it up


@dataclass
class _Tuned:
    """The document that the last search chose, and the score to expect of it."""

    document: Document | None = None
    expected: Score | None = None


class Results(QObject):
    """Refits in the background after every edit.

    Each new result is also announced by `workspace.changed`, which is enough for most widgets. The
    signals here are for those that must keep up with a drag.
    """

    changed = Signal()  # `fit` or `current` is another
    painted = Signal(object)  # the Backdrop that was made along with the next fit
    settled = Signal()  # the fit is current, and the edits have paused
    validated = Signal()
    previewed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.fit: Fit | None = None  # the latest, which may be of an earlier document
        self.refusal = ""  # why there is none
        self.cancelled = False  # by the user, which is then the refusal
        self.preview: tuple[Fit, str] | None = None  # shown in place of the fit, with a title
        self.order: Callable[[], Order | None] = lambda: None  # how the canvas wants it painted
        self._tuned = workspace.kept(_Tuned)
        self.is_calibrating = False
        self._calibrated: Model | None = None  # the last that was, which lends drafts its sigmoids
        # The last fit of all the duels, and its validation, are kept while one duel is open.
        self.of_all_duels: Fit | None = None
        self._validated: tuple[object, Validation] | None = None  # with its fit's token
        self._started = False
        self.fitting = Runner(self, patience=0.25)
        self.calibrating = Runner(self)
        self.validating: Late[Validation] = Late(self, workspace, self._pass_on_validation)
        self._pause = pause(self, _PAUSE_MS, self._settle)
        workspace.opened.connect(self._clear)
        workspace.edited.connect(self.refit)

    @property
    def current(self) -> Fit | None:
        """The fit, unless the document has changed since it was made."""
        return self.fit if self.fit and self.fit.document is self.workspace.document else None

    @property
    def validation(self) -> Validation | None:
        """The cross-validation of the current fit, once it is known."""
        return self.validating.value

    @property
    def validation_note(self) -> str:
        """Why no cross-validation is on its way, if none is."""
        return tr(SLOW_NOTE) if self.validating.is_on_request else self.validating.refusal

    @property
    def expected(self) -> Score | None:
        """The corrected score of a search, while the document has its points and its best cell."""
        tuned, now = self._tuned.document, self.workspace.document
        holds = tuned is not None and now.same_points(tuned) and now.settings == tuned.settings
        return self._tuned.expected if holds else None

    def note_search(self, tuned: Document, expected: Score) -> None:
        """Note the score to expect of a search's best document. Cross-validation flatters it."""
        self._tuned.document, self._tuned.expected = tuned, expected
        self._announce(self.validated)

    def start(self) -> None:
        """Begin fitting. Call this once the window is on screen."""
        self._started = True
        self.refit()

    def refit(self) -> None:
        """Start on the document as it is. The old `fit` stays until the new one arrives."""
        document = self.workspace.document
        if self.fit and self.fit.document.has_duels != document.has_duels:
            self._clear()  # no view can show both kinds
        before = self.of_all_duels if document.has_duels else self.fit
        order = None if document.has_duels else self.order()
        is_gesture = self.workspace.history.is_gesture
        lender = self._calibrated if is_gesture else None
        self._pause.stop()
        self.refusal = ""
        self.cancelled = False
        self._stop_calibrating()
        self.validating.clear()
        if document.training is None and document.model is None:
            self._clear()
            return

        if not self._started:  # loading Numba must not hold up the window's first frame
            self._announce(self.changed)
            return

        def job(watch: Watch) -> Iterator[tuple[Fit, Backdrop | None]]:
            fit = fit_document(document, watch, before)
            if order is None:
                yield fit, None
                return
            shown = fit
            if order.look.view == "probability":
                shown = fit.with_sigmoids_of(lender)
                if shown.model.platt is None and fit.effort < _QUICK_EFFORT:
                    shown = fit = fit.calibrated(watch)
            paint = order.draft if is_gesture else order.paint_soon
            yield fit, paint(shown, watch)._replace(fit=fit)

        def refuse(reason: str) -> None:
            if document is self.workspace.document:
                self._clear(reason)

        self.fitting.submit(job, self._receive, refuse)
        self.show_preview(None)
        self._announce(self.changed)

    def cancel(self) -> None:
        """Stop the fit if one is awaited, or else its calibration and cross-validation."""
        if self.current:
            self._stop_calibrating()
            self.validating.cancel()
            self._announce(self.validated)
        elif self.fitting.busy:
            self._clear(tr(_CANCELLED_NOTE), cancelled=True)

    def validate(self) -> None:
        """Cross-validate the current fit, however long that takes."""
        self._refine(is_asked=True)

    def open_duel(self, duel: Duel | None) -> None:
        """As `Workspace.open_duel`, but the last fit lends its plane, which is slow to learn."""
        fit, whole, plane = self.of_all_duels, self.workspace.whole, None
        if duel and fit and share_points(fit.document, whole):
            plane = fit.model.only(duels_of(whole).index(duel)).plane
        self.workspace.open_duel(duel, plane)

    def show_preview(self, fit: Fit | None, title: str = "") -> None:
        """Lend the canvas to another fit, until the next edit or a call with None."""
        if fit or self.preview:
            self.preview = (fit, title) if fit else None
            self._announce(self.previewed)

    def _announce(self, signal: SignalInstance) -> None:
        self.workspace.announce(signal, soon=self.workspace.history.is_continuing)

    def _clear(self, refusal: str = "", *, cancelled: bool = False) -> None:
        self.fitting.cancel()
        self._stop_calibrating()
        self.fit = self._calibrated = None
        self.refusal = refusal
        self.cancelled = cancelled
        self.validating.clear()
        self.show_preview(None)
        self._announce(self.changed)

    def _stop_calibrating(self) -> None:
        self.calibrating.cancel()
        self.is_calibrating = False

    def _keep(self, fit: Fit) -> None:
        self.fit = fit
        if fit.document.has_duels:
            self.of_all_duels = fit
        if fit.model.platt is not None:
            self._calibrated = fit.model

    def _receive(self, result: tuple[Fit, Backdrop | None]) -> None:
        fit, backdrop = result
        self._keep(fit)
        if backdrop:
            self.painted.emit(backdrop)
        self._announce(self.changed)
        if self.current:
            self._pause.start(_DUELS_PAUSE_MS if fit.document.has_duels else _PAUSE_MS)

    def _settle(self) -> None:
        self._refine(is_asked=False)
        self.settled.emit()

    def _refine(self, *, is_asked: bool) -> None:
        """Calibrate the current fit, and cross-validate it if that is quick or asked for."""
        fit = self.current
        if fit is None or (data := fit.data) is None:
            return
        if fit.model.platt is None and not self.is_calibrating:
            self.is_calibrating = True
            self.calibrating.run(fit.calibrated, self._receive_calibrated, self._refuse_calibration)
        if self._validated and self._validated[0] is fit.token:
            self.validating.set(self._validated[1])
            return
        self.validating.start(
            lambda watch: cross_validate(data, fit.model.settings, watch),
            seconds=0 if is_asked else fit.whole_effort * FOLDS,
        )

    def _receive_calibrated(self, fit: Fit) -> None:
        self.is_calibrating = False
        self._keep(fit)
        self._announce(self.changed)

    def _refuse_calibration(self, reason: str) -> None:
        self.is_calibrating = False
        self.validating.refuse(reason)

    def _pass_on_validation(self) -> None:
        if fit := self.current:
            if self.validation and fit.document.has_duels:
                self._validated = fit.token, self.validation
            self.validated.emit()
