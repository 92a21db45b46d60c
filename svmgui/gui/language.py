"""The windows' language: the system's, unless the user has chosen one."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from svmgui.drawing.basics.fonts import check_language, prefer_language_fonts
from svmgui.gui.widgets.dialog import preferences
from svmgui.runtime.language import ENGLISH, current_language, languages, use_language

SYSTEM = ""  # the choice that follows the system
_PREFERENCE = "language"


def best_language(tags: Iterable[str]) -> str:
    """The first of these, such as pt-BR, that has a catalogue with or without its region."""
    for tag in tags:
        parts = tag.split("-")
        for length in range(len(parts), 0, -1):
            if (code := "_".join(parts[:length])) in languages():
                return code
    return ENGLISH


def remembered_choice() -> str:
    """A language's code, or SYSTEM."""
    choice = str(preferences().value(_PREFERENCE, SYSTEM))
    return choice if choice in languages() else SYSTEM


def language_of(choice: str) -> str:
    """The code that a choice stands for."""
    return choice or best_language(QLocale.system().uiLanguages())


def choose_language(choice: str) -> None:
    """`switch_language`, and remember the choice unless that refuses."""
    switch_language(choice)
    preferences().setValue(_PREFERENCE, choice)


def switch_language(choice: str) -> None:
    """Every window and Qt's own dialogs follow. Refuses a language that no font can show."""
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
