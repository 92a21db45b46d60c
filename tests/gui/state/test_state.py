"""What the window says and offers stays true: captions, titles, the replay, and grey tools."""

import codecs
import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from svmgui import load_model, read_points
from svmgui.document.document import lettered_document
from svmgui.document.project import Project
from svmgui.gui.files.generator_dialog import GeneratorDialog
from tests.problems import blobs


def test_a_samples_caption_lasts_while_it_is_true(user):
    for change in (
        lambda: user.click((0, 2.6)),
        lambda: user.press(user.controls.strategies["ovr"]),
    ):
        change()
        user.wait()
        assert user.banner.text.text() == ""
        user.keys("Ctrl+Z", on=user.canvas)
        user.wait()
        assert user.banner.text.text().startswith("Six machines")


def test_a_tables_notes_last_as_long_as_its_points(user):
    QApplication.clipboard().setText("u\tv\tclass\n1\t2\tyes\n3\t1\tno\n")
    user.keys("Ctrl+V")
    user.wait()
    user.type(user.controls.inputs["C"].field, "3")
    assert "'u'" in user.workspace.caption.replace('"', "'")
    user.click((user.workspace.box.x, user.workspace.box.y))
    assert user.workspace.caption == ""


def test_generated_points_are_other_work_until_undone(user, tmp_path):
    path = tmp_path / "earlier.svmgui"
    user.keys("Ctrl+S")
    user.name_file(path)
    user.wait()
    earlier = path.read_bytes()
    user.keys("Ctrl+G")
    user.press(user.dialog(GeneratorDialog).go)
    assert user.window.windowTitle().startswith("Generated blobs")
    assert (user.workspace.source, user.workspace.caption) == (None, "")
    user.keys("Ctrl+S")
    assert user.dialog(QFileDialog)
    user.name_file(tmp_path / "generated")
    user.wait()
    assert path.read_bytes() == earlier
    for keys, name in (("Ctrl+Z", "earlier"), ("Ctrl+Y", "generated")):
        user.keys(keys)
        assert user.window.windowTitle().startswith(name)
        assert (user.workspace.path, user.workspace.modified) == (path.with_stem(name), False)


@pytest.fixture
def lesson(user):
    learn = user.tab("Learn")
    user.pick_tab(learn.topics, 3)
    return learn.pages.currentWidget()


def test_the_replay_plays_on_in_a_presentation(user, lesson):
    user.press(lesson.play)
    user.keys("F5")
    assert lesson.play.text() == "Pause"
    reached = lesson.scrubber.value()
    user.wait(lambda: lesson.scrubber.value() != reached and user.results.preview)
    assert user.window.stage.headline.text().startswith("SMO after step")
    assert user.canvas.fit is not user.results.current
    user.keys("X", "Esc")
    assert user.window.tabs.isVisible()
    assert user.workspace.pinned
    assert user.results.preview


@pytest.mark.parametrize("keys", [("Ctrl+A", "L"), (".",), ("Alt+1", "Esc")], ids=str)
def test_a_presented_replay_ends_when_it_is_out_of_date(user, lesson, keys):
    user.press(lesson.play)
    user.wait(lambda: user.results.preview)
    user.keys("F5", *keys)
    assert (lesson.play.text(), user.results.preview) == ("Play", None)


def test_an_opened_model_offers_no_editing(user, tmp_path):
    actions = user.window.commands.actions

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
    assert not disabled() & {"export", "open", "view-votes", "pin-probe", "fit-to-data"}
    assert not user.window.sidebar.add_class.isEnabled()
    assert user.canvas.cursor().shape() == Qt.CursorShape.OpenHandCursor
    user.keys("Ctrl+N")
    assert (disabled(), actions["tool-point"].isChecked()) == (usual, True)
    assert user.window.sidebar.add_class.isEnabled()
    assert user.canvas.cursor().shape() == Qt.CursorShape.CrossCursor


def open_with_label(user, name):
    document = lettered_document(*blobs(20, 2)).renamed(0, name)
    assert name in [info.name for info in document.classes]
    user.workspace.open(Project(document), "named")
    return document


def test_excel_can_tell_that_exported_points_are_utf_8(user, tmp_path):
    open_with_label(user, "好瓜")
    user.export(tmp_path / "points.csv")
    assert (tmp_path / "points.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"x,y,class")
    assert set(read_points(tmp_path / "points.csv").labels) == {"B", "好瓜"}


@pytest.mark.skipif(os.name != "posix", reason="Needs a POSIX shell.")
def test_no_label_ends_the_copied_command(user, tmp_path):
    document = open_with_label(user, "a\nEND_OF_POINTS\nEND_OF_POINTS_\nb")
    user.keys("Ctrl+Shift+K")
    user.wait()
    command = QApplication.clipboard().text().replace("svmgui", f"'{sys.executable}' -m svmgui", 1)
    subprocess.run(["sh", "-c", command], check=True, cwd=tmp_path)
    predicted = load_model(tmp_path / "model.json").predict(document.X)
    assert np.array_equal(
        predicted == "B", user.model.classes[user.model.predict(document.X)] == "B"
    )
