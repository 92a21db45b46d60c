"""View → Language, which must be of use to someone who cannot read the rest of the window."""

from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from svmgui.drawing.basics.fonts import catalogue, lacking_letters
from svmgui.gui.language import SYSTEM, choose_language, language_of, remembered_choice
from svmgui.gui.widgets.dialog import message
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import current_language, languages, later, tr

_TITLE = later("Language")


def language_menu(window: QWidget) -> QMenu:
    """Its title is in every language that a font can show."""
    titles = dict.fromkeys([tr(_TITLE), *(catalogue(code).gettext(_TITLE) for code in languages())])
    menu = QMenu(" / ".join(title for title in titles if not lacking_letters(title)), window)
    menu.setObjectName("language")
    group = QActionGroup(menu)
    for choice in (SYSTEM, *languages()):
        action = menu.addAction(_name_of(choice), partial(_choose, window, choice))
        action.setCheckable(True)
        action.setData(choice)
        group.addAction(action)
    menu.addSeparator()
    menu.addAction(tr("The translations are made by a language model.")).setEnabled(False)
    menu.aboutToShow.connect(partial(_tick, group))
    return menu


def _name_of(choice: str) -> str:
    if choice == SYSTEM:
        return tr("Follow the system")
    name = languages()[choice]
    return QLocale.languageToString(QLocale(choice).language()) if lacking_letters(name) else name


def _tick(group: QActionGroup) -> None:
    """--language, or the lack of a font, may have overruled what is remembered."""
    choice = remembered_choice()
    if language_of(choice) != current_language():
        choice = current_language()
    for action in group.actions():
        action.setChecked(action.data() == choice)


def _choose(window: QWidget, choice: str) -> None:
    try:
        choose_language(choice)
    except SvmguiError as error:
        message(window, tr(_TITLE), str(error)).open()
