"""Nothing that the user made, or that was in the file, ever vanishes without a question.

The model is a set of things that are owed to the user: points, values of C, and typed words.
It finds them in the files' plain JSON. SVMGUI_STORIES sets how many random stories are run.
"""

import json
import os
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from svmgui.document.project import Project, project_text
from svmgui.document.samples import samples
from svmgui.features.lessons.course.parts import points
from svmgui.features.report.menu import NotesDialog
from svmgui.gui.files.gallery import GeneratorDialog
from svmgui.gui.language import switch_language
from svmgui.gui.window import Window
from svmgui.runtime.language import current_language, tr
from tests.gui.user import User, autosaves

STORIES = int(os.environ.get("SVMGUI_STORIES", 6))
Answer = QMessageBox.StandardButton
replies = st.sampled_from([Answer.Save, Answer.Discard, Answer.Cancel])
numbers = count(1001)


def things_in(value):
    """Every point, C and text in a piece of JSON."""
    if isinstance(value, str):
        return {value}
    if isinstance(value, list):
        return set().union(*map(things_in, value))
    if not isinstance(value, dict):
        return set()
    own = set(zip(value.get("x", ()), value.get("y", ()), strict=True))
    own |= {float(value["C"])} if "C" in value else set()
    return own | things_in(list(value.values()))


def things_in_file(path):
    return things_in(json.loads(path.read_bytes())) if path else set()


def things_of(document):
    return {*map(tuple, document.X.tolist()), document.settings.C}


def is_text(thing):
    return isinstance(thing, str)


class Story(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.user = User(Window())
        self.files = {}  # whether each is a handout
        self.begin()

    def begin(self, file=None, *, is_played=False):
        """Other work is in the window."""
        self.file, self.is_played, self.owed = file, is_played, set()
        self.owe_file()

    def owe(self, things):
        self.owed |= set(filter(is_text, things)) if self.is_played else things

    def owe_file(self):
        typed = (each for each in things_in_file(self.file) if not is_text(each) or each.isdigit())
        self.owe(set(typed))

    def teardown(self):
        self.user.leave()
        switch_language("en")

    @property
    def workspace(self):
        return self.user.workspace

    def keys(self, *keys):
        self.user.keys(*keys, on=self.user.canvas)
        self.wait_for_files()

    def wait_for_files(self):
        parts = (self.user.opening, self.user.saving, self.user.exporting)
        self.user.wait(lambda: not any(part.runner.busy for part in parts))

    def name_new_file(self):
        path = Path(f"file{next(numbers)}.svmgui").absolute()
        self.user.name_file(path)
        self.wait_for_files()
        return path

    def finish_saving(self):
        if self.user.dialogs(QFileDialog):
            self.file = self.name_new_file()
        assert not self.user.dialogs()
        assert self.owed <= things_in_file(self.file)
        self.files[self.file] = self.is_played
        self.owe_file()

    def lets_go(self, reply):
        """After a deed that ends the work: whether it did end. What is unsaved needs a question."""
        self.wait_for_files()
        boxes = self.user.dialogs(QMessageBox)
        if not boxes:
            assert self.owed <= things_in_file(self.file)
            return True
        self.user.press(boxes[0].button(reply))
        self.wait_for_files()
        if reply == Answer.Save:
            self.finish_saving()
        return reply != Answer.Cancel

    def joins_a_lesson(self):
        return self.workspace.preparing and bool(self.workspace.lesson.steps)

    @initialize(steps=st.integers(0, 2))
    def open_a_project(self, steps):
        path = Path(f"file{next(numbers)}.svmgui").absolute()
        document = points([(1, 1), (0, 1)], [(3, 3), (4, 3)], kernel="linear", C=7)
        path.write_text(project_text(Project(document)))
        self.files[path] = False
        self.reopen(0, Answer.Cancel)
        for _ in range(steps):
            self.add_step()
            self.add_a_point(0.1 * len(self.user.document.X), 0.2)

    @rule(across=st.floats(-0.4, 0.4), up=st.floats(-0.4, 0.4))
    def add_a_point(self, across, up):
        box, before = self.workspace.box, self.user.document
        self.user.click((box.x + across * box.width, box.y + up * box.height))
        self.owe(things_of(self.user.document) - things_of(before))

    @rule()
    def change_c(self):
        before = self.user.document.settings.C
        if self.workspace.change_settings(C=next(numbers) / 1000):
            self.owed.discard(before)
            if self.file:  # a sample's settings are there to be tried
                self.owe({self.user.document.settings.C})

    @rule()
    def write_notes(self):
        self.user.menu("notes")
        (dialog,) = self.user.dialogs(NotesDialog)
        self.retype(dialog.editor, dialog.editor.toPlainText())
        self.user.dismiss()

    def retype(self, field, before):
        field.selectAll()
        QTest.keyClicks(field, word := str(next(numbers)))
        self.owed.discard(before)
        self.owe({word})

    @rule()
    def add_step(self):
        self.keys("Ctrl+Shift+A")
        self.is_played = False
        self.retype(self.user.desk.form.title, "")

    @rule()
    def prepare_or_stop(self):
        self.user.menu("prepare-lesson")
        self.is_played = False

    def is_at_the_desk(self):
        return self.workspace.preparing and self.workspace.step

    def give_up_the_step(self):
        step = self.workspace.step
        self.owed -= things_of(step.screen.document) | {field.text() for field in self.fields()}
        return step

    def fields(self):
        return getattr(self.user.question.form, "fields", ())

    @precondition(is_at_the_desk)
    @rule()
    def update_step(self):
        self.give_up_the_step()
        self.user.press(self.user.desk.renew)

    @precondition(is_at_the_desk)
    @rule()
    def delete_step(self):
        self.owed.discard(self.give_up_the_step().title)
        self.user.press(self.user.desk.delete)

    @precondition(is_at_the_desk)
    @rule()
    def ask_for_weights(self):
        choice = self.user.desk.form.question
        title = tr("Type w and b")
        if choice.model().item(choice.findText(title)).isEnabled():
            self.user.choose(choice, title)
            self.answer(is_checked=False)

    @precondition(fields)
    @rule(is_checked=st.booleans())
    def answer(self, is_checked):
        for field in self.fields():
            self.retype(field, field.text())
        if is_checked and (check := self.user.question.check).isVisible():
            self.user.press(check)
            self.user.wait()

    @precondition(lambda self: self.workspace.lesson.steps)
    @rule(key=st.sampled_from(["PgDown", "PgUp", "R"]), is_presented=st.booleans())
    def turn(self, key, is_presented):
        self.keys(*(["F5", key, "F5"] if is_presented else [key]))

    @rule(which=st.integers(0, 9))
    def bring_back_own_points(self, which):
        if own := getattr(self.workspace.lesson, "own", ()):
            self.workspace.bring_back(which % len(own))

    @rule(times=st.integers(1, 3))
    def undo_and_redo(self, times):
        undo = self.user.actions["undo"]
        undone = 0
        while undone < times and undo.isEnabled():
            self.keys("Ctrl+Z")
            undone += 1
        self.keys(*["Ctrl+Y"] * undone)

    @rule(name=st.sampled_from(["homework", "xor"]), reply=replies)
    def open_a_sample(self, name, reply):
        joins = self.joins_a_lesson()
        self.user.opening.open_sample(samples()[name])
        if not joins and self.lets_go(reply):
            self.begin()

    @rule(reply=replies)
    def generate(self, reply):
        joins = self.joins_a_lesson()
        self.user.generate()
        self.user.press(self.user.dialog(GeneratorDialog).go)
        if joins or self.lets_go(reply):
            if not joins:
                self.begin()
            self.owe({*map(tuple, self.user.document.X.tolist())})

    @rule(reply=replies)
    def open_the_exercises(self, reply):
        self.user.take_lesson(5)
        if self.lets_go(reply):
            self.begin(is_played=True)
            self.keys("PgDown")
            self.answer(is_checked=False)

    @rule()
    def save(self):
        self.keys("Ctrl+S")
        self.finish_saving()
        assert not self.user.window.isWindowModified()

    @precondition(lambda self: self.workspace.lesson.steps)
    @rule()
    def hand_out(self):
        self.user.menu("hand-out")
        self.files[self.name_new_file()] = True
        self.user.answer()

    @rule(which=st.integers(0, 3), reply=replies)
    def reopen(self, which, reply):
        path = list(self.files)[-1 - which % len(self.files)]
        self.user.drop(path, wait=False)
        if self.lets_go(reply):
            self.begin(path, is_played=self.files[path])
            assert self.owed <= things_in(json.loads(project_text(self.workspace.project)))

    @rule(reply=replies)
    def close(self, reply):
        self.keys("Ctrl+Q")
        if self.lets_go(reply):
            self.user.wait(lambda: not self.user.window.isVisible())
            self.user.leave()
            self.user = User(Window())
            self.begin()
            self.reopen(0, Answer.Cancel)

    @rule()
    def change_language(self):
        user = self.user
        switch_language("zh" if current_language() == "en" else "en")
        user.wait(lambda: user.window.results is not user.results)
        self.user = User(user.window)

    @invariant()
    def a_crash_would_lose_nothing(self):
        self.user.autosave.write_now()
        copies = autosaves()
        assert len(copies) == self.user.window.isWindowModified()
        assert self.owed <= things_in_file(copies[0] if copies else self.file)


@pytest.mark.usefixtures("user")  # for its folders and preferences
def test_nothing_vanishes_without_a_question():
    run_state_machine_as_test(
        Story,
        settings=settings(
            max_examples=STORIES,
            stateful_step_count=25,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],  # shrinking would open hundreds of windows
            suppress_health_check=list(HealthCheck),
        ),
    )
