"""Menus, shortcuts and what is greyed out."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt

from svmgui.gui.commands import Command
from svmgui.gui.help import ShortcutSheet


def test_an_opened_model_offers_no_editing(user, tmp_path):
    actions = user.actions

    def disabled():
        return {name for name, action in actions.items() if not action.isEnabled()}

    usual = disabled()
    user.export(tmp_path / "model.json")
    user.drop(tmp_path / "model.json")
    assert disabled() >= {
        *("generate", "choose-columns", "load-test-set", "save", "save-as"),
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


def test_every_action_has_a_menu_item_and_its_own_shortcut(user):
    actions = user.window.actions()
    keys = Counter(keys.toString() for action in actions for keys in action.shortcuts())
    assert all(action.shortcuts() and len(action.associatedObjects()) >= 2 for action in actions)
    assert "" not in keys
    assert max(keys.values()) == 1
    user.keys("F1")
    sheet = user.dialog(ShortcutSheet).list
    assert sum(
        sheet.topLevelItem(k).childCount() for k in range(1, sheet.topLevelItemCount())
    ) == len(actions)


def test_no_shortcut_is_what_altgr_types(user):
    every = [keys.toString() for action in user.window.actions() for keys in action.shortcuts()]
    assert [keys for keys in every if "Ctrl+Alt" in keys] == []


@pytest.fixture
def no_features(monkeypatch):
    monkeypatch.setattr("svmgui.gui.window.WINDOW_PARTS", ())


def test_a_window_works_without_features_and_takes_a_command_at_a_named_place(no_features, user):
    menus = {action.text(): action for action in user.window.menuBar().actions()}
    assert [title for title, menu in menus.items() if not menu.isVisible()] == ["&Lesson"]
    clear = Command("clear", "Clear", "F9", lambda: user.workspace.change_look(margins=False))
    user.window.commands.add("file", [clear], after="save")
    titles = [action.text() for action in menus["&File"].menu().actions()]
    assert titles[titles.index("Save") + 1] == "Clear"
    user.keys("F9", "Esc")
    assert not user.workspace.look.margins
