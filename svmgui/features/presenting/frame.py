"""What stands round the stage and the tabs in a presentation, and on a slide."""

from contextlib import suppress
from html import escape

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QTabWidget, QWidget

from svmgui.analysis.explanation import explain
from svmgui.gui.results import Results
from svmgui.gui.stage.banner import duel_title
from svmgui.gui.stage.stage import Stage
from svmgui.gui.widgets.basics import column, formula_label, holder
from svmgui.gui.widgets.panel import PassingMessage
from svmgui.gui.workspace import Workspace
from svmgui.plot.formulas import rich_text
from svmgui.plot.theme import Theme
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr

_SMALLEST_PAINTED = 11  # pixels, of a font
_LEAST_EM = 18  # pixels: the smallest type that the back of a room can read
_WIDTH_IN_EMS = 64  # on a larger screen, the type grows to keep these
_HEIGHT_IN_EMS = 40
_SIDE_SHARE = 0.38  # of the width
_LEAST_SIDE = 26  # ems


def em_of(workspace: Workspace) -> int:
    """Return a presentation's size of type in pixels, which the smallest painted font grows to."""
    return round(_SMALLEST_PAINTED * workspace.magnification)


class Frame(QWidget):
    """Puts a heading above `body` and `foot` below it, and enlarges all three, while presenting.

    `body` holds the `stage`, and beside it the widget that holds the `tabs`.
    """

    def __init__(
        self, results: Results, body: QWidget, stage: Stage, tabs: QTabWidget, foot: QWidget
    ) -> None:
        super().__init__()
        side = tabs.parentWidget()
        assert side is not None
        self._workspace = workspace = results.workspace
        self._canvas = stage.canvas
        self._tabs = tabs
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
        workspace.changed.connect(self._show_side)

    def present(self, presenting: bool) -> None:
        """Begin or end the presentation, and tell every widget."""
        self._workspace.presenting = presenting
        self.heading.setVisible(presenting)
        self._foot.setVisible(presenting)
        for titles in filter(None, (self._tabs.tabBar(), self._tabs.cornerWidget())):
            titles.setVisible(not presenting)  # the panel is picked from a menu instead
        # Large type must not hold the window at the size that made it large.
        self.setMinimumSize(*((640, 480) if presenting else (0, 0)))
        self._scale()
        self._show_side()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._workspace.presenting and self._fitting_em() != em_of(self._workspace):
            self._scale()
        elif self._workspace.presenting:
            self._size_side()

    def _fitting_em(self) -> int:
        return max(min(self.width() // _WIDTH_IN_EMS, self.height() // _HEIGHT_IN_EMS), _LEAST_EM)

    def _scale(self) -> None:
        workspace = self._workspace
        em = self._fitting_em()
        workspace.magnification = em / _SMALLEST_PAINTED if workspace.presenting else 1.0
        space = em // 2 if workspace.presenting else 0
        self._page.setContentsMargins(space, space, space, 0)
        self._page.setSpacing(space)
        self.heading.setContentsMargins(2 * space, 0, 2 * space, 0)
        self._dress()
        self._size_side()
        workspace.announce(workspace.presentation_changed)
        self._canvas.refresh()

    def _dress(self) -> None:
        workspace = self._workspace
        sheet = _style_sheet(workspace.theme, em_of(workspace)) if workspace.presenting else ""
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def _size_side(self) -> None:
        least, most = self._usual_side
        if self._workspace.presenting:
            share = round(_SIDE_SHARE * self.width())
            least = most = max(share, _LEAST_SIDE * em_of(self._workspace))
        self._side.setMinimumWidth(least)
        self._side.setMaximumWidth(most)

    def _show_side(self) -> None:
        workspace = self._workspace
        # Compare's tiles need the whole width to be read from afar.
        has_panel = workspace.panels.shown and workspace.look.view != "compare"
        self._side.setVisible(has_panel or workspace.is_asking or not workspace.presenting)


class PresentationHeading(QWidget):
    """The step's title and text. With no step: what is shown, and why a probe gets its class."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = workspace = results.workspace
        self.title = formula_label("headline")
        self.text = formula_label("lead")
        self.setLayout(column(self.title, self.text, spacing=2))
        for signal in (workspace.changed, workspace.probe_moved, results.previewed):
            signal.connect(self._write)

    def _write(self) -> None:
        if not self._workspace.presenting:
            return
        step = self._workspace.step
        self.title.setText(rich_text(step.shown_title) if step else escape(self._headline()))
        self.text.setText(rich_text(step.shown_text) if step else escape(self._answer()))

    def _headline(self) -> str:
        if self._results.preview:
            _, title = self._results.preview
            return title
        if self._workspace.look.view == "compare":
            return tr("Side by side")
        if self._workspace.look.duel:
            return duel_title(self._workspace)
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


def _style_sheet(theme: Theme, em: int) -> str:
    """Return what goes over the window's style sheet. Painted widgets magnify themselves."""
    paper, panel, line, _, ink, _, selected, warning, _ = theme
    unit = em // 4
    return f"""
    QLabel, QAbstractButton, QComboBox, QLineEdit, QAbstractItemView, QMenu, QToolTip, #heading,
    #title {{ font-size: {em}px; }}
    #headline {{ font-size: {round(1.7 * em)}px; font-weight: bold; }}
    #lead {{ font-size: {round(1.1 * em)}px; }}
    #frame, QSplitter::handle, QScrollArea, QScrollArea > #qt_scrollarea_viewport,
    QScrollArea > #qt_scrollarea_viewport > QWidget {{ background: {paper}; }}
    #notice, #refusal {{
        background: {panel}; border: 1px solid {line}; border-radius: {unit}px;
    }}
    #refusal {{ color: {warning}; border-color: {warning}; }}
    #bar {{ background: {panel}; border-top: 1px solid {line}; }}
    #arrow, #quiet, #answer {{
        background: transparent; border: 1px solid transparent; border-radius: {unit + 2}px;
        padding: {unit}px {2 * unit}px;
    }}
    #arrow {{ font-size: {round(1.5 * em)}px; padding: 0 {2 * unit}px {unit // 2}px; }}
    #answer {{ background: {selected}; }}
    #arrow:hover, #quiet:hover, #bar QPushButton:focus {{ border-color: {line}; }}
    #bar QLineEdit {{ background: transparent; border: 1px solid transparent; color: {ink}; }}
    #bar QLineEdit:hover, #bar QLineEdit:focus {{ border-color: {line}; }}
    QComboBox {{ min-height: {round(1.5 * em)}px; }}
    QSlider {{ min-height: {6 * unit}px; }}
    QSlider::groove {{ height: {unit}px; }}
    QSlider::handle {{
        width: {5 * unit - 4}px; margin: -{2 * unit}px 0; border-radius: {5 * unit // 2}px;
    }}
    #points, #terms {{ background: {paper}; border: none; }}
    #terms::item {{ height: {round(1.35 * em)}px; }}
    """
