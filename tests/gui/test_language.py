"""Changing the language of windows that are open."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QLabel, QMenu, QToolBar

from svmgui.document.project import parse_autosave
from svmgui.features.lessons.course import COURSE
from svmgui.features.report.menu import NotesDialog
from svmgui.gui import language
from svmgui.gui.files import autosave
from svmgui.gui.window import Window
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import current_language
from tests.gui.user import User


@pytest.fixture(autouse=True)
def back_to_english(qapp):
    yield
    language.switch_language("en")


def menu_of(window):
    return window.findChild(QMenu, "language")


def rebuilt(before):
    before.wait(lambda: before.window.results is not before.results)
    assert before.window.size().toTuple() == (1280, 720)
    return User(before.window)


def pick(user, title):
    menu = menu_of(user.window)
    menu.popup(user.window.pos())
    (action,) = [action for action in menu.actions() if action.text() == title]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    return rebuilt(user)


def qts_cancel():
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    return box.buttons()[0].text()


def key_texts(user):
    return [entry.text for entry in user.canvas.figure().mark_entries()]


@pytest.mark.parametrize(
    ("tags", "code"),
    [(["zh-Hans-CN"], "zh"), (["de-DE", "zh-CN"], "zh"), (["en-GB", "zh"], "en"), (["C"], "en")],
)
def test_the_first_of_the_systems_languages_that_has_a_catalogue_is_used(tags, code):
    assert language.best_language(tags) == code


def test_a_choice_is_remembered_until_the_system_is_followed_again(user, monkeypatch):
    assert menu_of(user.window).title() == "Language / 语言"
    user = pick(user, "简体中文")
    assert menu_of(user.window).title() == "语言 / Language"
    assert "误分类" in key_texts(user)
    assert qts_cancel() == "取消"
    assert language.remembered_choice() == "zh"
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("de_DE"))
    user = pick(user, "跟随系统")
    assert "misclassified" in key_texts(user)
    assert "Cancel" in qts_cancel()
    assert (current_language(), language.remembered_choice()) == ("en", language.SYSTEM)
    assert len(user.window.findChildren(Workspace)) == len(user.window.findChildren(QToolBar)) == 1


def test_unsaved_work_its_history_and_its_file_outlast_the_change(user, tmp_path):
    user.keys("Ctrl+N")
    user.click((1, 1), (2, 1))
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "mine.svmgui")
    user.wait()
    user.keys("2")
    user.click((-1, -1))
    user.keys("Alt+2", "+", "X", "B", "Ctrl+A", "F6")
    user.autosave.write_now()
    before = user.workspace.screen
    user = pick(user, "简体中文")
    workspace = user.workspace
    assert workspace.screen == before
    assert (user.tabs.picked, user.canvas.tool, workspace.current_class) == (
        "points",
        "brush",
        1,
    )
    assert len(workspace.selection) == 3
    assert user.window.is_tab_enlarged
    assert user.window.isWindowModified()
    assert user.window.windowTitle().startswith("mine")
    (copy,) = autosave.folder().glob("*.svmgui")
    project, home = parse_autosave(copy.read_bytes())
    assert (len(project.document.X), home.path) == (3, tmp_path / "mine.svmgui")
    user.keys("Ctrl+Z")
    assert len(user.document.X) == 2
    user.keys("Ctrl+Y", "Ctrl+S")
    user.wait()
    assert (len(user.document.X), workspace.modified, user.dialogs()) == (3, False, [])


def test_another_window_follows_at_its_step_once_its_dialog_has_closed(user):
    other = User(Window())
    other.opening.open_lesson(COURSE["margins"])
    other.wait()
    other.workspace.go_to_step(2)
    other.workspace.prepare(True)
    other.menu("notes")
    notes = other.dialog(NotesDialog)
    pick(user, "简体中文")
    QTest.keyClicks(notes.editor, "typed meanwhile")
    other.dismiss()
    other = rebuilt(other)
    assert (other.workspace.place, other.workspace.lesson.notes) == (2, "typed meanwhile")
    assert other.desk.steps.currentRow() == 2
    assert menu_of(other.window).title() == "语言 / Language"
    other.window.close_unasked()
    other.wait()
    other.window.deleteLater()


def test_a_presentation_goes_on_at_its_step(user):
    user.opening.open_lesson(COURSE["margins"])
    user.wait()
    user.workspace.go_to_step(1)
    user.keys("F5")
    old = user.results
    language.switch_language("zh")
    user.wait(lambda: user.window.results is not old)
    user.wait()
    window = user.window
    assert (window.workspace.presenting, window.workspace.place) == (True, 1)
    assert window.isFullScreen()
    assert not window.menuBar().isVisible()
    user.keys("Esc")
    user.wait()
    assert window.menuBar().isVisible()
    assert user.step_heading.isVisible()
    assert window.size().toTuple() == (1280, 720)


def test_every_tab_and_view_can_be_in_front_during_the_change(user):
    for keys in ("Alt+2", "Alt+3", "Alt+4", "Alt+5", "Ctrl+3", "Ctrl+4"):
        user.keys(keys)  # its work is still under way
        before = user.workspace.screen
        language.switch_language("zh" if current_language() == "en" else "en")
        user = rebuilt(user)
        assert user.workspace.screen == before


def test_the_map_of_tune_and_the_score_to_expect_outlast_the_change(user):
    user.workspace.change_settings(kernel="linear")
    tune = user.tab("Tune")
    user.choose(tune.goal, "Balanced accuracy")
    user.wait()
    if tune.grid is None:
        user.press(tune.search)
        user.wait()
    user.press(tune.take_best)
    user.wait()
    grid, expected = tune.grid, user.results.expected
    user = pick(user, "简体中文")
    assert expected is not None
    assert user.results.expected == expected
    assert user.panel.goal.value == "balanced"
    assert user.panel.grid is grid


def test_a_tables_caption_does_not_stay_behind_in_the_old_language(user, tmp_path):
    (tmp_path / "few.csv").write_text("a,b,class\n0,0,p\n1,0,p\n3,3,q\n4,3,q\n")
    user.drop(tmp_path / "few.csv")
    english = user.workspace.caption
    assert english in labels(user)
    user = pick(user, "简体中文")
    assert user.document.columns == ("a", "b", "class")
    assert english not in labels(user)


def labels(user):
    return [label.text() for label in user.window.findChildren(QLabel) if label.isVisible()]
