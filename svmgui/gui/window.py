"""The main window: it puts the parts together."""

from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QSplitter
from shiboken6 import Shiboken

from svmgui.core.strategies import STRATEGIES
from svmgui.document.samples import bundled, samples
from svmgui.features import WINDOW_PARTS, load
from svmgui.gui import menus
from svmgui.gui.accuracy import Accuracy
from svmgui.gui.commands import Command, Commands, Entries, Toolbar
from svmgui.gui.files.autosave import Autosave
from svmgui.gui.files.classifying import Classifying
from svmgui.gui.files.exporting import Exporting
from svmgui.gui.files.opening import Opening
from svmgui.gui.files.saving import Saving
from svmgui.gui.language import language_menu
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner, is_idle, pause
from svmgui.gui.sidebar.sidebar import Sidebar
from svmgui.gui.stage.stage import Stage
from svmgui.gui.stage.welcome import DISMISSED, Welcome
from svmgui.gui.status import Status
from svmgui.gui.tabs import Tabs
from svmgui.gui.widgets.basics import column, holder, scrolling
from svmgui.gui.widgets.dialog import preferences
from svmgui.gui.widgets.panel import leave_out
from svmgui.gui.widgets.style import palette_of, style_sheet, system_theme
from svmgui.gui.workspace import NO_ROWS, Workspace
from svmgui.plot.text import check_letters
from svmgui.plot.theme import DARK, LIGHT
from svmgui.plot.viewport import names_in
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import current_language, tr

FIRST_SAMPLE = "three-classes"
_THEMES = {"light": LIGHT, "dark": DARK}  # by their names in the preferences
_SIDEBAR_LETTERS = 22  # its least width, in zeros, where the language has short names
_TABS_WIDTH = 340
_LEAST_TABS = 324  # that every panel fits in, with a scroll bar
_LEAST_STAGE = 480  # below this width, the tabs give up theirs


class Window(QMainWindow):
    """One document, with its settings, its canvas and its tabs.

    A feature joins through a line in `features.WINDOW_PARTS`, which names a function. The function
    is given the window once its own parts are built, and again after a change of language. It may
    use any public part, put widgets into the layouts of `stage` and `side`, put `body` into a
    central widget of its own, and add commands:

        def join(window: Window) -> None:
            window.commands.add("file", [Command("notes", tr("Notes…"), ...)], after="export")
    """

    def __init__(self) -> None:
        super().__init__()
        self._closing = False
        self.workspace = Workspace(self)
        self._tabs_width = 0  # what the user has dragged it to, if anything
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(bundled("assets") / "icon.svg")))
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self._follow_theme()
        self._build(is_first=True)
        self._restore_geometry()

    def _build(self, *, is_first: bool = False) -> None:
        """Build every part but the workspace. The first time, open the first sample."""
        self._language = current_language()
        self._checked_names: list[str] = []
        self.results = Results(self.workspace)
        self.autosave = Autosave(self.workspace)
        self.saving = Saving(self, self.workspace)
        self.opening = Opening(self, self.workspace, self.saving, self.autosave)
        self.sidebar = Sidebar(self.results, self.opening.choose_columns)
        self.stage = Stage(self.results)
        starts = (self.opening.new, self.opening.choose, self.opening.choose_sample)
        self.stage.put_above(Welcome(self.workspace, *starts))
        self.tabs = Tabs(self.results, self.opening.choose_test_set)
        accuracy = Accuracy(self.results)
        self.side = holder(column(accuracy, self.tabs, spacing=0))
        leave_out(self.workspace, accuracy)
        self.exporting = Exporting(self, self.results, self.stage.picture_size)
        self.classifying = Classifying(self, self.workspace, self.exporting)
        runners = [self.opening.runner, self.classifying.runner, self.exporting.runner]
        self.status = Status(self.results, self.stage.canvas, [*runners, self.workspace.remaking])
        self.setStatusBar(self.status)
        self.body = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._build_menus()

        self._left = scrolling(self.sidebar)
        self._left.setFixedWidth(self._sidebar_width())
        for part in (self._left, self.stage, self.side):
            self.body.addWidget(part)
        self.tabs.setMinimumWidth(_LEAST_TABS)
        self.body.setStretchFactor(1, 1)
        self.body.splitterMoved.connect(self._note_tabs_width)
        self.setCentralWidget(self.body)
        self.workspace.changed.connect(self._show_title)
        self.results.settled.connect(self._check_names)
        if is_first:
            self.opening.open_sample(samples()[FIRST_SAMPLE])
            self.workspace.welcome(not preferences().contains(DISMISSED))
        for place in WINDOW_PARTS:
            load(place)(self)
        self.workspace.announce_all()
        self.stage.canvas.setFocus()
        self._first_fit = pause(self, 500, self.results.start)  # the first frame cuts it short
        self._first_fit.start()

    def _build_menus(self) -> None:
        workspace, classes = self.workspace, self.sidebar.classes
        opening, exporting = self.opening, self.exporting
        self.commands = commands = Commands(self, workspace)
        file = menus.file_menu(self, workspace, opening, self.saving, exporting, self.classifying)
        of_a_class = menus.classes_menu(workspace, classes)
        commands.add_menu("file", tr("&File"), file)
        commands.add_menu("edit", tr("&Edit"), menus.edit_menu(workspace, opening, exporting))
        classes.addActions(commands.add_menu("classes", tr("&Classes"), of_a_class).actions())
        tools = menus.tools_menu(workspace, self.stage.canvas.tools)
        commands.add_menu("tools", tr("&Tools"), tools)
        commands.add_menu("view", tr("&View"), [*menus.view_menu(workspace), *self._own_commands()])
        commands.add_menu("teach", tr("Te&ach"))
        commands.add_menu("help", tr("&Help"), menus.help_menu(self, workspace, commands.keys_only))
        commands.add_keys(menus.keys(self.results, self.stage.strip, self._back_out))
        self.tabs.show_in_corner(commands.actions["enlarge-tab"])
        self.toolbar = Toolbar(commands.actions)
        self.addToolBar(self.toolbar)

    def _own_commands(self) -> Entries:
        """The end of the View menu, which acts on the window itself."""
        yield Command(
            "enlarge-tab",
            tr("Enlarge the panel"),
            "F6",
            lambda: self._enlarge_tab(not self.is_tab_enlarged),
            checked=lambda: self.is_tab_enlarged,
        )
        yield None
        yield Command(
            "dark-theme",
            tr("Dark theme"),
            "",
            self._toggle_theme,
            checked=lambda: self.workspace.theme is DARK,
        )
        yield language_menu(self)

    @property
    def is_tab_enlarged(self) -> bool:
        """Whether the tabs and the stage have changed places."""
        return self.body.widget(1) is self.side

    @property
    def idle(self) -> bool:
        """Whether no work is running or about to, so that what is on screen is final."""
        return is_idle(self)

    @property
    def would_lose_work(self) -> bool:
        """Whether closing needs a question."""
        return self.workspace.modified

    def show_surroundings(self, shown: bool) -> None:
        """Show or hide all but the stage and the side, and give those two their usual places."""
        for part in (self.menuBar(), self.toolbar, self._left, self.status):
            part.setVisible(shown)
        self._enlarge_tab(False)
        self.workspace.announce()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.LanguageChange:  # not from within the menu, which is to go
            QTimer.singleShot(0, self, self._follow_language)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._first_fit.isActive():
            self._first_fit.start(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.open(
            next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exporting.runner.busy or self.saving.runner.busy:  # the files come first
            event.ignore()
            QTimer.singleShot(50, self, self.close)
            return
        if self.would_lose_work and not self._closing:
            event.ignore()
            self.saving.protect(self.close_unasked)
            return
        self.workspace.presentation_wanted.emit(False)
        preferences().setValue("geometry", self.saveGeometry())
        preferences().setValue("tabs_width", self._tabs_width)
        self.autosave.close()
        self.stop_work()

    def stop_work(self) -> None:
        """Cancel every job, without waiting for any."""
        for runner in self.findChildren(Runner):
            runner.close()

    def close_unasked(self) -> None:
        """Close, and drop any unsaved work with no question."""
        self._closing = True
        self.close()

    def _back_out(self) -> None:
        """End one thing: a presentation, a large tab, the duel, the selection or the pin."""
        workspace = self.workspace
        if workspace.presenting:
            workspace.presentation_wanted.emit(False)
        elif self.is_tab_enlarged:
            self.commands.actions["enlarge-tab"].trigger()
        elif workspace.look.duel:
            workspace.open_duel(None)
        elif len(workspace.selection):
            workspace.select(NO_ROWS)
        elif workspace.pinned:
            workspace.move_probe(workspace.probe)
        else:
            workspace.change_look(machine=None, row=None)

    def _follow_language(self) -> None:
        """Build the parts again in a new language, once no file is busy and no dialog is open."""
        if self._language == current_language() or not self.isVisible():
            return
        workers = (self.opening, self.saving, self.exporting, self.classifying)
        is_busy = self.workspace.remaking.busy or any(each.runner.busy for each in workers)
        if is_busy or any(dialog.isVisible() for dialog in self.findChildren(QDialog)):
            QTimer.singleShot(50, self, self._follow_language)
        else:
            self._build_again()

    def _build_again(self) -> None:
        """Replace every part with a new one in the present language. The workspace stays."""
        self.stage.canvas.setFocus()  # a field that is being typed in gives up its text
        workspace = self.workspace
        was_presenting, was_enlarged = workspace.presenting, self.is_tab_enlarged
        slot = self.autosave.slot
        workspace.presentation_wanted.emit(False)
        self._take_apart()
        self._build()
        self.autosave.take_over(slot)
        self.autosave.write_now()
        self.layout().activate()  # type: ignore[union-attr]
        self._enlarge_tab(was_enlarged)
        workspace.presentation_wanted.emit(was_presenting)
        workspace.announce()

    def _take_apart(self) -> None:
        workspace = self.workspace
        for runner in self.findChildren(Runner):
            if runner.parent() is not workspace:
                runner.close()
        workspace.drop_listeners()
        self.results.blockSignals(True)
        ours = [each for each in self.children() if Shiboken.createdByPython(each)]
        for part in (self.menuBar(), *reversed(ours), self.autosave, self.results):
            if part is not workspace:
                part.deleteLater()
                QApplication.sendPostedEvents(part, QEvent.Type.DeferredDelete)

    def _check_names(self) -> None:
        """Say once which font the user's names need, if no installed one has their letters."""
        names = names_in(self.workspace.document)
        if names != self._checked_names:
            self._checked_names = names
            try:
                check_letters(*names)
            except SvmguiError as error:
                self.workspace.tell(str(error), refusal=True)

    def _restore_geometry(self) -> None:
        room = self.screen().availableSize()
        self.resize(min(1400, room.width()), min(860, room.height() - 30))
        self._tabs_width = int(str(preferences().value("tabs_width", 0)))
        if geometry := preferences().value("geometry"):
            self.restoreGeometry(geometry)  # type: ignore[arg-type]

    def _sidebar_width(self) -> int:
        """Room for the strategies' names, the sidebar's longest texts that cannot wrap."""
        texts = [tr(strategy.title) for strategy in STRATEGIES.values()]
        texts.append("0" * _SIDEBAR_LETTERS)
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + 64

    def _note_tabs_width(self) -> None:
        if self._left.isVisible():
            self._tabs_width = self.body.sizes()[-1]

    def _enlarge_tab(self, enlarged: bool) -> None:
        """Give the wide place to the tabs, or else to the stage."""
        self.body.insertWidget(1, self.side if enlarged else self.stage)
        self._share_width()

    def _share_width(self) -> None:
        """Size the three columns. In a narrow window the tabs give way before the plot does."""
        room = self.width() - self._left.width() - 2 * self.body.handleWidth()
        wanted = self._tabs_width or max(_TABS_WIDTH, self.width() // 5)
        tabs = max(min(wanted, room - _LEAST_STAGE), _LEAST_TABS)
        self.body.setSizes([self._left.width(), room - tabs, tabs])

    def _toggle_theme(self) -> None:
        """Switch between light and dark. A choice that agrees with the system follows it again."""
        name = "light" if self.workspace.theme is DARK else "dark"
        preferences().setValue("theme", "" if _THEMES[name] is system_theme() else name)
        self._follow_theme()

    def _follow_theme(self) -> None:
        theme = _THEMES.get(str(preferences().value("theme")), system_theme())
        QApplication.setPalette(palette_of(theme))
        self.setStyleSheet(style_sheet(theme))
        self.workspace.theme = theme  # for the widgets that paint themselves
        self.workspace.announce(self.workspace.theme_changed)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.workspace.name.replace('[*]', '[*][*]')}[*] — svmgui")
        self.setWindowModified(self.workspace.modified)
