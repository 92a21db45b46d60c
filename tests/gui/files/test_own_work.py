"""One rule for unsaved work: only a bundled lesson or a handout is played without being work."""

import json
import shutil
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from svmgui import SvmguiError
from svmgui.document.look import Look
from svmgui.document.project import Project, parse_project, project_text
from svmgui.features.lessons.course.parts import points
from svmgui.features.lessons.preparing import OwnPointsLink
from svmgui.gui import guest
from svmgui.gui.files import autosave
from svmgui.gui.files.gallery import GeneratorDialog
from svmgui.gui.language import switch_language
from tests.features.lessons.test_questions import at_step, give, write_notes
from tests.gui.user import User, click_item, open_sample

Answer = QMessageBox.StandardButton
STORED = Path(__file__).parents[2] / "stored"
FOUR = points([(1, 1), (0, 1)], [(3, 3), (4, 3)], kernel="linear")


@pytest.fixture
def file(user, tmp_path):
    """A project of four points, which is open."""
    path = tmp_path / "mine.svmgui"
    path.write_text(project_text(Project(FOUR)))
    user.drop(path)
    return path


@pytest.fixture
def with_step(user, file):
    """That project with a step, saved and opened again."""
    press(user, "Ctrl+Shift+A", "Ctrl+S")
    user.drop(file)
    return file


def press(user, *keys):
    for key in keys:
        user.keys(key, on=user.canvas)
        user.wait()


def saved(path):
    return parse_project(path.read_bytes())


def own_menu(user):
    menu = user.window.findChild(QMenu, "own-points")
    assert menu.menuAction().isVisible()
    menu.popup(user.window.pos())
    return menu


def in_chinese(user):
    switch_language("zh")
    user.wait(lambda: user.window.results is not user.results)
    return User(user.window)


@pytest.fixture(autouse=True)
def back_to_english(qapp):
    yield
    switch_language("en")


def test_points_that_are_added_at_a_step_are_unsaved_work(user, with_step):
    user.click((2, 1))
    assert user.window.isWindowModified()
    user.wait(lambda: list(autosave.folder().glob("*.svmgui")))
    assert not user.window.close()
    assert "Save the changes" in user.answer(Answer.Cancel)


def test_a_version_2_lesson_is_ones_own_and_only_an_edit_changes_it(user, tmp_path):
    user.drop(Path(shutil.copy(STORED / "lesson_v2.svmgui", tmp_path)))
    press(user, "PgUp", "PgUp")
    assert not user.window.isWindowModified()
    user.drag((3, 3), (3, 2))
    assert user.window.isWindowModified()


def test_a_step_never_replaces_the_projects_own_points(user, with_step):
    user.click((2, 1))
    press(user, "Ctrl+S")
    user.drop(with_step)
    press(user, "R")
    assert (len(user.document.X), user.window.isWindowModified()) == (4, False)
    press(user, "Ctrl+S")
    assert len(saved(with_step).document.X) == 5
    user.click((2, 3), (1, 2))
    press(user, "R", "Ctrl+S")
    user.drop(with_step)
    assert (len(user.document.X), user.workspace.place) == (5, None)
    user.press(user.step_heading.next)
    menu = own_menu(user)
    assert [action.text()[:8] for action in menu.actions()[:2]] == ["5 points", "6 points"]
    click_item(menu, menu.actions()[1].text())
    assert (len(user.document.X), user.window.isWindowModified()) == (6, False)
    press(user, "PgDown")
    click_item(own_menu(user), "Forget them all")
    press(user, "Ctrl+S")
    assert (len(saved(with_step).document.X), saved(with_step).lesson.own) == (4, ())


def test_a_change_to_a_step_hides_neither_the_own_points_nor_the_way_back(user, with_step):
    user.click((2, 1), (2, 3), (1, 2))
    press(user, "Ctrl+S")
    user.drop(with_step)
    assert not links_to_own_points(user)
    press(user, "R")
    assert "is kept" in user.banner.text.text()
    user.click((3, 1))
    assert [link.text() for link in links_to_own_points(user)] == ["Back to your 7 points"]
    press(user, "Ctrl+S")
    assert not user.window.isWindowModified()
    user.drop(with_step)
    assert (len(user.document.X), user.workspace.place) == (7, None)
    (link,) = links_to_own_points(user)
    user.press(link)
    assert len(user.document.X) == 5
    press(user, "PgDown")
    user.menu("prepare-lesson")
    (link,) = links_to_own_points(user)
    user.press(link)
    menu = QApplication.activePopupWidget()
    click_item(menu, next(each.text() for each in menu.actions() if "7 points" in each.text()))
    assert len(user.document.X) == 7


def links_to_own_points(user):
    return [link for link in user.window.findChildren(OwnPointsLink) if link.isVisible()]


def generate(user):
    user.generate()
    user.press(user.dialog(GeneratorDialog).go)


def prepare_and_open_a_sample(user):
    user.menu("prepare-lesson")
    open_sample(user, "moons")


@pytest.mark.parametrize("replace", [generate, prepare_and_open_a_sample])
def test_other_points_need_another_name(user, file, replace):
    write_notes(user, "Mine")
    press(user, "Ctrl+S")
    replace(user)
    press(user, "Ctrl+S")
    assert len(saved(file).document.X) == 4
    user.name_file(file.with_stem("other"))
    user.wait()
    assert len(saved(file.with_stem("other")).document.X) > 4


def test_a_project_that_is_saved_on_the_way_to_opening_it_opens_as_saved(user, file):
    user.click((2, 1))
    user.drop(file)
    user.answer(Answer.Save)
    assert (len(user.document.X), user.window.isWindowModified()) == (5, False)


def test_generate_asks_about_unsaved_work(user, file):
    user.click((2, 1))
    generate(user)
    assert "Save the changes" in user.answer(Answer.Cancel)
    assert len(user.document.X) == 5


def test_other_columns_keep_the_notes_but_need_another_name(user, tmp_path):
    (tmp_path / "few.csv").write_text("a,b,class\n0,0.5,p\n1,0.1,p\n3,3.5,q\n4,3.1,q\n")
    user.drop(tmp_path / "few.csv")
    write_notes(user, "Mine")
    user.workspace.edit(lambda document: document.removed([0]))
    press(user, "Ctrl+S")
    user.name_file(tmp_path / "mine.svmgui")
    user.wait()
    user.menu("choose-columns")
    user.wait()
    user.press(user.dialogs()[0].go)
    user.wait()
    assert (len(user.document.X), user.workspace.lesson.notes) == (4, "Mine")
    assert (user.workspace.path, user.window.isWindowModified()) == (None, True)


def test_a_sample_that_joins_a_lesson_leaves_the_own_points_in_the_file(user, with_step):
    user.click((2, 1))
    prepare_and_open_a_sample(user)
    open_sample(user, "xor")
    press(user, "Ctrl+Shift+A", "Ctrl+S")
    project = saved(with_step)
    assert (len(project.document.X), len(project.lesson.steps)) == (5, 2)
    assert project.lesson.own == ()  # a sample that was only looked at is not kept


def test_a_handout_has_no_answers_notes_or_other_cells_and_is_played(user, tmp_path):
    table = tmp_path / "patients.csv"
    table.write_text(
        "name,x,y,class\nAda,1,1,a\nBob,0.5,1,a\nCyd,3,3.5,b\nDan,4,3,b\nEve,2,2,\n",
    )
    user.drop(table)
    for dialog in user.dialogs():
        user.press(dialog.go)
    user.wait()
    user.workspace.change_settings(kernel="linear", standardize=False)
    press(user, "Ctrl+Shift+A")
    write_notes(user, "Catches many out")
    user.choose(user.desk.form.question, "Type w and b")
    give(user, ["123/7", "2", "3"])
    QTest.keyClicks(user.question.form.fields[1], "456")
    press(user, "Ctrl+Shift+A", "Ctrl+S")
    user.name_file(own := tmp_path / "own.svmgui")
    user.wait()
    user.hand_out(handout := tmp_path / "handout.svmgui")
    for secret in ("Ada", "Eve", "Catches", "123/7", '"2456"'):
        assert secret in own.read_text()
        assert secret not in handout.read_text()
    assert saved(handout).lesson.steps[0].screen.look.line is None
    assert user.workspace.path == own
    user.menu("hand-out")
    user.name_file(own)
    user.answer()
    assert "Catches" in own.read_text()

    user.drop(handout)
    assert (user.workspace.place, user.workspace.is_solution_hidden) == (0, True)
    press(user, "PgDown")
    user.click((2, 1))
    assert (len(user.document.X), user.window.isWindowModified()) == (5, False)
    write_notes(user, "A student's")
    assert user.window.isWindowModified()
    press(user, "R", "Ctrl+S")
    assert (saved(handout).is_handout, saved(handout).lesson.own) == (True, ())
    user.menu("prepare-lesson")
    user.click((2, 1))
    assert user.window.isWindowModified()


def test_an_answer_that_was_not_checked_is_saved(user, tmp_path):
    panel = at_step(user, 1)
    QTest.keyClicks(panel.form.fields[0], "-1/3")
    assert user.window.isWindowModified()
    press(user, "Ctrl+S")
    user.name_file(tmp_path / "mine.svmgui")
    user.wait()
    press(user, "Ctrl+N")
    user.drop(tmp_path / "mine.svmgui")
    assert panel.form.answer == ("-1/3", "", "")
    assert (panel.verdict.isVisible(), panel.reveal.isEnabled()) == (False, False)


def test_looking_at_every_question_is_no_work(user):
    at_step(user, 0)
    for _ in user.workspace.lesson.steps:
        press(user, "N", "R", "PgDown")
        assert not user.workspace.modified


def test_the_window_of_show_asks_about_what_python_does_not_get(user, monkeypatch):
    answers = []
    monkeypatch.setattr(guest.errand, "answer", answers.append)
    monkeypatch.setattr(guest.GuestWindow, "_watch_caller", lambda _: None)
    host = User(guest.GuestWindow(FOUR))
    host.click((2, 1))
    write_notes(host, "Mine")
    assert not host.window.close()
    host.answer(Answer.Cancel)
    assert answers == []
    host.window.close()
    host.press(host.dialog(QMessageBox).button(Answer.Discard))
    QApplication.processEvents()
    assert [len(document.X) for document in answers] == [5]


def test_a_change_of_language_on_a_full_disk_keeps_the_last_autosave(user, file, monkeypatch):
    def refuse(*_):
        raise SvmguiError("No space left on device.")

    user.click((2, 1))
    user.autosave.write_now()
    monkeypatch.setattr(autosave, "write_atomically", refuse)
    user = in_chinese(user)
    (copy,) = autosave.folder().glob("*.svmgui")
    assert len(json.loads(copy.read_bytes())["x"]) == 5
    user.window.close_unasked()
    assert not copy.exists()


def test_tunes_goal_and_map_outlast_a_change_of_language(user):
    tune = user.tab("Tune")
    user.choose(tune.goal, "Balanced accuracy")
    user.wait()
    if tune.grid is None:
        user.press(tune.search)
        user.wait()
    grid = tune.grid
    user.tab("Explain")
    tune = in_chinese(user).tab("Tune")
    assert tune.goal.value == "balanced"
    assert tune.grid is grid
    assert tune.take_best.isEnabled()


@pytest.mark.parametrize(
    "leave", [lambda user: press(user, "Ctrl+N"), lambda user: open_sample(user, "moons"), generate]
)
def test_a_lessons_look_ends_with_it(user, leave):
    user.take_lesson(2)
    assert not (user.workspace.look.margins or user.workspace.look.support)
    leave(user)
    user.wait()
    assert (user.workspace.look, user.workspace.panels.shown) == (Look(), True)


def test_a_questions_points_and_settings_are_fixed_unless_it_is_being_prepared(user):
    at_step(user, 1)
    prepared = user.document
    user.drag((3, 3), (3, 4))
    press(user, "Ctrl+A", "Del")
    assert not user.workspace.change_settings(C=0.01)
    assert user.document is prepared
    assert "fixed" in user.banner.text.text()
    assert not user.controls.isEnabled()
    assert user.status.help.text() == "Drag to move the view · the wheel zooms"
    press(user, "R")
    user.menu("prepare-lesson")
    assert user.controls.isEnabled()
    user.drag((3, 3), (3, 4))
    assert user.document is not prepared
    user.menu("prepare-lesson")
    assert user.document is prepared
    assert (user.controls.isEnabled(), len(user.workspace.lesson.own)) == (False, 1)
