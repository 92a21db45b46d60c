"""The windows' language: the system's, unless the user has chosen one from the menu."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QEvent, QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from svmgui.gui.widgets.dialog import message, preferences
from svmgui.plot.text import catalogue, check_language, lacking_letters, prefer_language_fonts
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import ENGLISH, current_language, languages, later, tr, use_language

SYSTEM = ""  # the choice that follows the system
_PREFERENCE = "language"
_TITLE = later("Language")


def best_language(tags: Iterable[str]) -> str:
    """The code of the first tag, such as pt-BR, that has a catalogue with or without its region."""
    for tag in tags:
        parts = tag.split("-")
        for length in range(len(parts), 0, -1):
            if (code := "_".join(parts[:length])) in languages():
                return code
    return ENGLISH


def remembered_choice() -> str:
    """The user's last choice from the menu, which is a language's code or SYSTEM."""
    choice = str(preferences().value(_PREFERENCE, SYSTEM))
    return choice if choice in languages() else SYSTEM


def language_of(choice: str) -> str:
    """The code that a choice stands for."""
    return choice or best_language(QLocale.system().uiLanguages())


def switch_language(choice: str) -> None:
    """Have every window and Qt's own dialogs use a language. Refuse one that no font can show."""
    code = language_of(choice)
    if code == current_language():
        return
    check_language(code)
    use_language(code)
    prefer_language_fonts()
    app = QApplication.instance()
    assert app is not None
    translator = app.findChild(QTranslator) or QTranslator(app)
    app.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if translator.load(QLocale(code), "qtbase", "_", folder):
        app.installTranslator(translator)
    app.sendEvent(app, QEvent(QEvent.Type.LanguageChange))  # also if Qt lacks the language


def language_menu(window: QWidget) -> QMenu:
    """The menu of languages. Its title is in every language that a font can show."""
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
    """Tick the choice in force. --language or a missing font may overrule the remembered choice."""
    choice = remembered_choice()
    if language_of(choice) != current_language():
        choice = current_language()
    for action in group.actions():
        action.setChecked(action.data() == choice)


def _choose(window: QWidget, choice: str) -> None:
    """Switch to a language and remember the choice, unless the switch is refused."""
    try:
        switch_language(choice)
        preferences().setValue(_PREFERENCE, choice)
    except SvmguiError as error:
        message(window, tr(_TITLE), str(error)).open()
