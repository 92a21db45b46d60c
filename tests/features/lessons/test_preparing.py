"""Making a lesson, through mouse and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from svmgui.document.samples import samples
from svmgui.features.lessons.course import COURSE
from svmgui.gui.files.gallery import GeneratorDialog
from tests.gui.user import LEFT, open_sample


def prepare(user):
    user.menu("prepare-lesson")
    user.wait()
    return user.desk


def add_step(user, title, text=""):
    """The keys go to the window, which has a shortcut for most letters."""
    user.press(user.desk.add)
    user.keys()
    for letter in f"{title}\r{text}":
        QTest.keyClick(user.window.windowHandle(), letter)
    user.wait()


def titles(user):
    return [step.title for step in user.workspace.lesson.steps]


def type_key(user, text):
    field = user.desk.form.key
    for line in text.splitlines():
        QTest.keyClicks(field, line)
        QTest.keyClick(field, Qt.Key.Key_Return)
    user.wait()


def pick(desk, place):
    spot = desk.steps.visualItemRect(desk.steps.item(place)).center()
    QTest.mouseClick(desk.steps.viewport(), LEFT, pos=spot)


def test_a_lesson_is_prepared_saved_reopened_and_presented(user, tmp_path):
    workspace = user.workspace
    desk = prepare(user)
    add_step(user, "votes", "a brave max, 1 by 1.")
    assert (user.canvas.tool, len(user.document.classes)) == ("point", 4)
    user.press(desk.form.controls["strategy"])
    user.use_strategy("dag")
    user.tab("Points")
    add_step(user, "the dag")
    user.choose(desk.form.beside, "Evaluate: reliability")
    user.drop(samples()["separable"].path)
    user.keys("X", on=user.canvas)
    add_step(user, "your turn")
    user.choose(desk.form.question, "Name the class at the cross")
    user.choose(desk.form.beside, "Nothing")
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "talk")
    user.wait()
    assert not user.window.isWindowModified()
    user.press(desk.done)
    user.keys("Ctrl+N")
    assert titles(user) == []

    user.drop(tmp_path / "talk.svmgui")
    first, second, third = workspace.lesson.steps
    assert (titles(user), first.text) == (["votes", "the dag", "your turn"], "a brave max, 1 by 1.")
    assert first.controls == second.controls == ("strategy",)
    assert (third.question, third.screen.panels.shown) == ("class", False)
    assert workspace.place == 2
    user.keys("PgUp", "PgUp", "F5", on=user.canvas)
    assert (workspace.presenting, user.model.settings.strategy) == (True, "vote")
    user.keys("PgDown")
    assert user.model.settings.strategy == "dag"
    assert (workspace.panels.tab, workspace.panels.chart) == ("evaluate", "reliability")
    user.keys("PgDown", "PgDown")
    assert (workspace.place, len(user.model.classes)) == (2, 2)
    assert workspace.pinned
    assert workspace.is_solution_hidden
    assert not workspace.modified


def test_steps_are_reordered_updated_and_deleted_with_undo(user):
    workspace = user.workspace
    desk = prepare(user)
    for title in ("one", "two", "three"):
        add_step(user, title)
    user.press(desk.earlier)
    assert (titles(user), workspace.place) == (["one", "three", "two"], 1)
    pick(desk, 0)
    user.click((0, 2))
    user.press(desk.renew)
    assert [len(step.screen.document.X) for step in workspace.lesson.steps] == [121, 120, 120]
    user.keys("Del", on=desk.steps)
    assert (titles(user), len(user.document.X)) == (["three", "two"], 120)
    user.keys("Ctrl+Z")
    assert (desk.form.title.text(), desk.steps.count(), len(user.document.X)) == ("one", 3, 121)
    user.keys(*["Ctrl+Z"] * 4)
    assert titles(user) == ["one", "two", "three"]
    user.keys("Ctrl+Z")
    assert (desk.form.title.text(), desk.steps.item(2).text()) == ("Step 3", "3. Step 3")
    for _ in range(3):
        user.press(desk.delete)
    assert (workspace.place, desk.form.isVisible(), workspace.modified) == (None, False, False)


def test_undoing_a_question_shows_the_solution_again(user):
    open_sample(user, "separable")
    desk = prepare(user)
    add_step(user, "which")
    user.choose(desk.form.question, "Click the support vectors")
    assert user.workspace.look.hidden
    assert user.workspace.step.screen.look.hidden
    user.keys("Ctrl+Z", on=user.canvas)
    assert (user.workspace.look.hidden, desk.form.question.value) == (False, None)


def test_other_points_join_the_lesson_and_are_work_until_they_are_in_a_step(user, tmp_path):
    workspace = user.workspace
    desk = prepare(user)
    add_step(user, "one")
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "talk")
    user.wait()
    QApplication.clipboard().setText("x,y,class\n0,0.5,a\n1,1.5,b\n2,0.5,a\n3,2.5,b\n")

    def generate():
        user.generate()
        user.press(user.dialog(GeneratorDialog).go)

    for replace in (
        lambda: user.keys("Ctrl+N"),
        lambda: user.keys("Ctrl+V"),
        lambda: open_sample(user, "moons"),
        lambda: user.drop(samples()["xor"].path),
        generate,
    ):
        before = workspace.screen
        user.canvas.setFocus()
        replace()
        user.wait()
        assert not user.document.same_points(before.document)
        assert (titles(user), workspace.path) == (["one"], tmp_path / "talk.svmgui")
        assert user.window.isWindowModified()
        user.keys("Ctrl+Z")
        assert user.document.same_points(before.document)
        assert (workspace.box, workspace.modified) == (before.box, False)

    workspace.change_settings(C=4)
    user.press(desk.done)
    user.keys("Ctrl+N")
    assert "Save the changes" in user.answer(QMessageBox.StandardButton.Cancel)
    user.keys("R")
    assert "Your own points" in user.banner.text.text()
    assert workspace.modified


def test_changes_that_are_in_no_step_are_saved_however_often_it_is_reopened(user, tmp_path):
    prepare(user)
    add_step(user, "one")
    add_step(user, "two")
    user.click((0, 2))
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "talk")
    for _ in range(2):
        user.wait()
        user.press(user.desk.done)
        user.drop(tmp_path / "talk.svmgui")
        assert (user.workspace.place, len(user.document.X)) == (1, 121)
        prepare(user)
        user.keys("Ctrl+S")


def test_a_new_step_takes_only_what_applies_to_it(user):
    user.workspace.change_settings(kernel="poly")
    desk = prepare(user)
    add_step(user, "curves")
    assert desk.form.beside.currentText() == "Nothing"
    assert user.window.windowTitle().startswith("New lesson")
    for name in ("C", "degree"):
        user.press(desk.form.controls[name])
    user.workspace.change_settings(kernel="linear")
    user.keys("X", on=user.canvas)
    add_step(user, "lines")
    assert (desk.form.beside.currentText(), user.workspace.step.controls) == ("Explain", ("C",))


def test_a_lesson_of_fewer_classes_opens_while_one_is_being_prepared(user):
    user.keys("4")
    user.workspace.prepare(True)
    user.workspace.open(COURSE["margins"].project(), "Margins")
    user.wait()
    assert (user.workspace.current_class, user.workspace.preparing) == (0, False)
