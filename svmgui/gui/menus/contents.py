"""The menus, in their order."""

from PySide6.QtWidgets import QMessageBox

from svmgui import __version__
from svmgui.gui.help import ShortcutSheet
from svmgui.gui.menus.edit import classes_menu, edit_menu
from svmgui.gui.menus.file import file_menu
from svmgui.gui.menus.lesson import lesson_commands
from svmgui.gui.menus.parts import Command, Entries, WindowParts
from svmgui.gui.menus.slides import slide_commands
from svmgui.gui.menus.tools import tools_menu
from svmgui.gui.menus.view import view_menu
from svmgui.gui.widgets.dialog import message
from svmgui.runtime.language import tr


def menus(parts: WindowParts) -> list[tuple[str, Entries]]:
    """Each one's title and entries."""
    return [
        (tr("&File"), file_menu(parts)),
        (tr("&Edit"), edit_menu(parts)),
        (tr("&Classes"), classes_menu(parts)),
        (tr("&Tools"), tools_menu(parts)),
        (tr("&View"), view_menu(parts)),
        (tr("&Lesson"), _lesson_menu(parts)),
        (tr("&Help"), _help_menu(parts)),
    ]


def _lesson_menu(parts: WindowParts) -> Entries:
    yield from lesson_commands(parts)
    yield None
    yield from slide_commands(parts)


def _help_menu(parts: WindowParts) -> Entries:
    about = f"svmgui {__version__}\n" + tr("An explorer for support vector machines. MIT licence.")
    yield Command("shortcuts", tr("Shortcuts"), "F1", lambda: ShortcutSheet(parts.window).open())
    yield Command(
        "about",
        tr("About"),
        "Shift+F1",
        lambda: message(parts.window, tr("About svmgui"), about, QMessageBox.Icon.NoIcon).open(),
    )
