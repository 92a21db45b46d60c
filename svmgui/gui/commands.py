"""What a command is, and the parts of the window that commands act on."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtWidgets import QMainWindow, QMenu

from svmgui.gui.files.classifying import Classifying
from svmgui.gui.files.exporting import Exporting
from svmgui.gui.files.opening import Opening
from svmgui.gui.files.saving import Saving
from svmgui.gui.results import Results
from svmgui.gui.sidebar.sidebar import Sidebar
from svmgui.gui.stage.stage import Stage
from svmgui.gui.tabs import Tabs
from svmgui.gui.widgets.basics import Places


class Command(NamedTuple):
    """`checked` and `enabled` are asked again whenever the workspace changes."""

    id: str  # never shown, and the same in every language
    text: str
    keys: str
    run: Callable[[], object]
    tip: str = ""
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] = lambda: True
    needs_data: bool = False  # it changes or uses the training points, which a model file lacks
    button_text: str = ""  # on the toolbar, if not the menu's text
    obstacle: Callable[[], str] = lambda: ""  # why it is greyed out, which is then its tip
    applies: Callable[[], bool] = lambda: True  # or else it is out of sight


Entries = Iterator[Command | QMenu | None]  # of a menu; None is a line


class WindowParts(NamedTuple):
    """What the commands act on."""

    window: QMainWindow
    results: Results
    opening: Opening
    saving: Saving
    exporting: Exporting
    classifying: Classifying
    sidebar: Sidebar
    stage: Stage
    tabs: Tabs
    places: Places  # of the stage and the tabs
    toggle_theme: Callable[[], None]
    present: Callable[[bool], None]
