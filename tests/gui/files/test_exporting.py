"""Users' text in what is exported and copied."""

import codecs

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from svmgui import load_model, read_points
from svmgui.document.document import lettered_document
from svmgui.document.project import Project
from svmgui.gui.files.import_dialog import ImportDialog
from tests.document.test_text_and_gaps import mixed_document
from tests.problems import blobs
from tests.shells import paste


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


def test_no_label_ends_the_copied_command(user, tmp_path):
    document = open_with_label(user, "a\nEND_OF_POINTS\nEND_OF_POINTS_\nb")
    user.start_export("Command")
    user.wait()
    paste(QApplication.clipboard().text(), tmp_path)
    predicted = load_model(tmp_path / "model.json").predict(document.X)
    assert np.array_equal(
        predicted == "B", user.model.classes[user.model.predict(document.X)] == "B"
    )


def name_file_and_decline(user, path):
    """Returns whether the dialog asked before replacing. Its question blocks, hence the timer."""
    dialog, questions = user.dialog(QFileDialog), []

    def decline():
        for box in dialog.findChildren(QMessageBox):
            questions.append(box.text())
            box.button(QMessageBox.StandardButton.No).click()

    timer = QTimer(dialog, timeout=decline)
    timer.start(10)
    user.name_file(path)
    return bool(questions)


def test_an_export_asks_before_it_replaces_another_file(user, tmp_path):
    (other := tmp_path / "other.csv").write_text("kept")
    user.press(user.pick_format(".csv").go)
    assert name_file_and_decline(user, other)
    user.dismiss()
    user.wait()
    assert other.read_text() == "kept"


def assert_refused(user, path):
    assert not name_file_and_decline(user, path)
    assert "is the file that was read" in user.answer()


def test_no_export_replaces_a_file_that_the_work_was_read_from(user, tmp_path):
    text = "u,v,class\n" + "".join(f"{k % 2 + k / 50},{k / 7},{'AB'[k % 2]}\n" for k in range(20))
    names = ("table.csv", "test.csv", "first.csv", "second.csv", "m.model.labels.csv")
    table, test, *classified = files = [tmp_path / name for name in names]
    for file in files:
        file.write_text(text)
    user.drop(table)
    user.opening.open_test_set(test)
    user.wait()
    user.menu("choose-columns")
    user.press(user.dialog(ImportDialog).go)
    user.wait()
    for file in classified:
        user.classifying.open(file)
        user.wait()

    for file in files[:-1]:
        user.press(user.pick_format(".csv").go)
        assert_refused(user, file)
    user.workspace.edit(lambda document: document.removed(np.flatnonzero(document.test)))
    for file in files[:-1]:
        user.press(user.tab("Evaluate").suspects.export)
        assert_refused(user, file)
    user.press(user.pick_format(".model").go)
    assert_refused(user, tmp_path / "m.model")
    assert {file.read_text() for file in files} == {text}


def test_an_opened_model_is_not_exported_over(user, tmp_path):
    user.export(tmp_path / "m.json")
    path = (tmp_path / "m.json").rename(tmp_path / "m.csv")
    user.drop(path)
    user.press(user.pick_format(".csv").go)
    assert_refused(user, path)


@pytest.mark.parametrize("axes", ["learned", "duels"])
def test_the_dialog_names_the_text_columns_that_a_model_stores(user, axes):
    assert not user.pick_format(".json").obstacle.text()
    user.dismiss()
    user.workspace.open(Project(mixed_document(axes)), "mixed")
    user.wait()
    dialog = user.pick_format(".onnx")
    assert "the values of 'colour', 'smokes'. " in dialog.obstacle.text()
    assert dialog.go.isEnabled()
    user.dismiss()
    assert not user.pick_format(".csv").obstacle.text()
    user.dismiss()
