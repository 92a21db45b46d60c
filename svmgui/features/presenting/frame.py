"""What stands round the stage and the tabs in a presentation, and on a slide."""

from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from svmgui.analysis.explanation import explain
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import column, holder, label
from svmgui.gui.widgets.panel import PassingMessage
from svmgui.gui.widgets.style import presentation_sheet
from svmgui.gui.workspace import SMALLEST_PAINTED
from svmgui.plot.text import with_whole_formulas
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr


class PresentationHeading(QWidget):
    """The step's title and text. With no step: what is shown, and why a probe gets its class."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = workspace = results.workspace
        self.title = label(kind="headline")
        self.text = label(kind="lead")
        self.setLayout(column(self.title, self.text, spacing=2))
        for signal in (
            results.changed,
            results.previewed,
            workspace.probe_moved,
            workspace.look_changed,
            workspace.lesson_changed,
            workspace.presentation_changed,
        ):
            signal.connect(self._write)

    def _write(self) -> None:
        if not self._workspace.presenting:
            return
        step = self._workspace.step
        self.title.setText(step.shown_title if step else self._headline())
        self.text.setText(with_whole_formulas(step.shown_text) if step else self._answer())

    def _headline(self) -> str:
        if self._results.preview:
            _, title = self._results.preview
            return title
        if self._workspace.look.view == "compare":
            return tr("Side by side")
        fit = self._results.fit
        if fit and len(fit.infos) > 2:
            return tr(fit.model.strategy.title)
        settings = (fit or self._workspace).document.settings
        return tr("{kernel} kernel", kernel=tr(settings.kernel_info.title))

    def _answer(self) -> str:
        fit = self._results.fit
        workspace = self._workspace
        if fit and workspace.pinned and workspace.probe and not workspace.is_solution_hidden:
            with suppress(SvmguiError):
                names = [info.name for info in fit.infos]
                return explain(fit.model, workspace.probe).sentence(names)
        return ""


class Notice(QLabel):
    """A message, a refusal or a preview's title. It lies over the stage, so that nothing moves."""

    def __init__(self, results: Results, stage: QWidget) -> None:
        super().__init__(stage, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._results = results
        self._workspace = workspace = results.workspace
        self._stage = stage
        self._message = PassingMessage(self._workspace, self)
        self._message.changed.connect(self._refresh)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        stage.installEventFilter(self)
        workspace.presentation_changed.connect(self._message.forget)
        for signal in (results.changed, results.previewed):
            signal.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _refresh(self) -> None:
        results = self._results
        text, is_refusal = self._message.current or (results.refusal, True)
        if not text and results.preview and self._workspace.step:  # or else it is the headline
            _, text = results.preview
            is_refusal = False
        self.setVisible(bool(text) and self._workspace.presenting)
        if self.isHidden():
            return
        self.setText(text)
        self.setObjectName("refusal" if is_refusal else "notice")
        self.style().polish(self)
        self._place()
        self.raise_()

    def _place(self) -> None:
        em = self.fontMetrics().height()
        self.setMargin(em // 4)
        whole = self.fontMetrics().horizontalAdvance(self.text()) + 2 * em
        width = min(whole, self._stage.width() - 4 * em)
        left = self._stage.width() - width - em
        self.setGeometry(left, em // 2, width, self.heightForWidth(width))


_LEAST_EM = 18  # pixels: the smallest type that the back of a room can read
_WIDTH_IN_EMS = 64  # on a larger screen, the type grows to keep these
_HEIGHT_IN_EMS = 40
_SIDE_SHARE = 0.38  # of the width
_LEAST_SIDE = 26  # ems


class Frame(QWidget):
    """Outside a presentation it is only `body`, which holds the `stage` and the `side`."""

    def __init__(
        self, results: Results, body: QWidget, stage: QWidget, side: QWidget, foot: QWidget
    ) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self._side = side
        self._foot = foot
        self._usual_side = (side.minimumWidth(), side.maximumWidth())
        self.heading = PresentationHeading(results)
        self.notice = Notice(results, stage)
        self._page = column(self.heading, body, spacing=0)
        self._page.setStretchFactor(body, 1)
        layout = column(holder(self._page), foot, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setObjectName("frame")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.heading.hide()
        foot.hide()
        workspace.theme_changed.connect(self._dress)
        for signal in (workspace.panels_changed, workspace.look_changed, workspace.lesson_changed):
            signal.connect(self._show_side)

    def present(self, presenting: bool) -> None:
        """Begin or end the presentation, and tell every widget."""
        self._workspace.presenting = presenting
        self.heading.setVisible(presenting)
        self._foot.setVisible(presenting)
        # Large type must not hold the window at the size that made it large.
        self.setMinimumSize(*((640, 480) if presenting else (0, 0)))
        self._scale()
        self._show_side()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._workspace.presenting and self._fitting_em() != self._workspace.em:
            self._scale()
        elif self._workspace.presenting:
            self._size_side()

    def _fitting_em(self) -> int:
        return max(min(self.width() // _WIDTH_IN_EMS, self.height() // _HEIGHT_IN_EMS), _LEAST_EM)

    def _scale(self) -> None:
        workspace = self._workspace
        em = self._fitting_em()
        workspace.magnification = em / SMALLEST_PAINTED if workspace.presenting else 1.0
        space = em // 2 if workspace.presenting else 0
        self._page.setContentsMargins(space, space, space, 0)
        self._page.setSpacing(space)
        self.heading.setContentsMargins(2 * space, 0, 2 * space, 0)
        self._dress()
        self._size_side()
        workspace.presentation_changed.emit()

    def _dress(self) -> None:
        workspace = self._workspace
        sheet = presentation_sheet(workspace.theme, workspace.em) if workspace.presenting else ""
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def _size_side(self) -> None:
        least, most = self._usual_side
        if self._workspace.presenting:
            least = most = max(round(_SIDE_SHARE * self.width()), _LEAST_SIDE * self._workspace.em)
        self._side.setMinimumWidth(least)
        self._side.setMaximumWidth(most)

    def _show_side(self) -> None:
        workspace = self._workspace
        # Compare's tiles need the whole width to be read from afar.
        has_panel = workspace.panels.shown and workspace.look.view != "compare"
        self._side.setVisible(has_panel or workspace.is_asking or not workspace.presenting)
        if workspace.presents_probe and workspace.probe is None:
            workspace.move_probe(workspace.box.centre)
