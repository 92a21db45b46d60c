"""Menus, shortcuts and what is greyed out."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt

from svmgui.gui.commands import Command
from svmgui.gui.help import HelpPage


def test_an_opened_model_offers_no_editing(user, tmp_path):
    actions = user.actions

    def disabled():
        return {name for name, action in actions.items() if not action.isEnabled()}

    usual = disabled()
    user.export(tmp_path / "model.json")
    user.drop(tmp_path / "model.json")
    assert disabled() >= {
        *("choose-columns", "save", "save-as"),
        *("delete-selection", "relabel-selection"),
        *("add-class", "rename-class", "recolour-class", "delete-class"),
        *("tool-point", "tool-brush", "tool-erase", "tool-select", "snap", "larger-brush"),
    }
    assert not disabled() & {"export", "open", "view-votes", "pin-probe", "zoom-to-fit"}
    assert not user.sidebar.add_class.isEnabled()
    assert user.canvas.cursor().shape() == Qt.CursorShape.OpenHandCursor
    user.keys("Ctrl+N")
    blank = usual - {"swap-signs"} | {"layer-machine_lines", "layer-ambiguity", "view-votes"}
    assert (disabled(), actions["tool-point"].isChecked()) == (blank, True)
    assert user.sidebar.add_class.isEnabled()
    assert user.canvas.cursor().shape() == Qt.CursorShape.CrossCursor


def test_no_two_commands_share_a_key_and_the_help_lists_them_all(user):
    actions = [action for action in user.window.actions() if action.shortcuts()]
    keys = Counter(keys.toString() for action in actions for keys in action.shortcuts())
    assert max(keys.values()) == 1
    user.keys("F1")
    listed = user.dialog(HelpPage).page.toPlainText()
    assert [action.text() for action in actions if action.text() not in listed] == []


def test_the_menus_stay_short(user):
    menus = [action.menu() for action in user.window.menuBar().actions()]
    assert sum(not action.isSeparator() for menu in menus for action in menu.actions()) <= 60


def test_no_shortcut_is_what_altgr_types(user):
    every = [keys.toString() for action in user.window.actions() for keys in action.shortcuts()]
    assert [keys for keys in every if "Ctrl+Alt" in keys] == []


@pytest.fixture
def no_features(monkeypatch):
    monkeypatch.setattr("svmgui.gui.window.WINDOW_PARTS", ())


def test_a_window_works_without_features_and_takes_a_command_at_a_named_place(no_features, user):
    menus = {action.text(): action for action in user.window.menuBar().actions()}
    assert [title for title, menu in menus.items() if not menu.isVisible()] == ["Te&ach"]
    clear = Command("clear", "Clear", "F9", lambda: user.workspace.change_look(margins=False))
    user.window.commands.add("file", [clear], after="save")
    titles = [action.text() for action in menus["&File"].menu().actions()]
    assert titles[titles.index("Save") + 1] == "Clear"
    user.keys("F9", "Esc")
    assert not user.workspace.look.margins
