import os
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from svmgui import load_model, read_points
from svmgui.exports.rows import csv_text
from svmgui.gui.files import autosave
from svmgui.gui.files.chooser import Chooser
from svmgui.gui.files.exporting import Export, Kind
from svmgui.gui.files.gallery import Gallery
from svmgui.gui.files.import_dialog import ImportDialog
from svmgui.gui.files.saving import recent_files
from svmgui.gui.launch import open_windows
from tests.gui.user import LEFT, RIGHT, pixels
from tests.problems import blobs
from tests.shells import paste

Answer = QMessageBox.StandardButton
ODD_NAMES = ["<b>x</b>", "=1+1", 'a"b,c', "好瓜"]


@pytest.fixture
def table(tmp_path):
    X, y = blobs(80, 4, spread=0.5)
    path = tmp_path / "plain.csv"
    path.write_text(
        csv_text(["mass (kg)", "<i>size", "kind"], [*(X * (100, 1)).T, np.array(ODD_NAMES)[y]]),
        "utf-8",
    )
    return path


def test_a_plain_table_opens_with_no_questions(user, table):
    user.keys("Ctrl+O")
    user.name_file(table)
    assert user.model.classes.tolist() == ODD_NAMES
    assert user.document.columns == ("mass (kg)", "<i>size", "kind")
    assert user.class_list.topLevelItem(0).text(0) == "<b>x</b>"
    assert recent_files() == [table]


def test_a_wide_sheet_is_previewed_and_its_columns_can_change_later(user, tmp_path):
    X, y = blobs(30, 2)
    frame = pd.DataFrame(
        {"species": np.array(["p", "q"])[y], "a": X[:, 0], "b": X[:, 1], "c": X[:, 0] ** 2}
    )
    frame.loc[3, "a"] = None
    with pd.ExcelWriter(tmp_path / "wide.xlsx") as book:
        frame.to_excel(book, sheet_name="first", index=False)
        frame[:20].to_excel(book, sheet_name="second", index=False)
    user.drop(tmp_path / "wide.xlsx")
    user.press(user.dialog(Chooser).any_two)
    dialog = user.dialog(ImportDialog)
    assert [
        box.currentText() for box in (dialog.x_column, dialog.y_column, dialog.label_column)
    ] == ["a", "b", "species"]
    assert "29 points" in dialog.notes.toPlainText()
    user.choose(dialog.sheet, "second")
    user.wait()
    assert len(dialog.scatter.document.X) == 19
    user.press(dialog.go)
    user.type(user.controls.inputs["C"].field, "3")
    (tmp_path / "wide.xlsx").unlink()
    user.menu("choose-columns")
    user.press(user.dialog(Chooser).any_two)
    dialog = user.dialog(ImportDialog)
    user.choose(dialog.x_column, "c")
    user.wait()
    user.press(dialog.go)
    assert (user.model.columns, len(user.document.X), user.model.settings.C) == (("c", "b"), 20, 3)


def test_pasted_cells(user):
    QApplication.clipboard().setText("u\tv\tclass\n1,5\t2\tyes\n3,5\t1\tno\n")
    user.keys("Ctrl+V")
    assert user.model.classes.tolist() == ["no", "yes"]
    assert user.document.X.tolist() == [[1.5, 2], [3.5, 1]]


@pytest.mark.parametrize(
    "content",
    [b"", b"just words\n", bytes(range(256)), b'{"format": "svmgui-project", "version": 9}'],
)
def test_bad_input_leaves_the_document_alone(user, tmp_path, content):
    user.click((0, 0))
    before = user.document
    (tmp_path / "bad.csv").write_bytes(content)
    user.drop(tmp_path / "bad.csv")
    assert user.answer().endswith(".")
    assert user.document is before


def test_the_gallery(user):
    user.keys("Ctrl+Shift+O")
    gallery = user.dialog(Gallery)
    assert len(np.unique(pixels(gallery.list))) > 1000  # the thumbnails are there
    item = gallery.list.findItems("XOR", Qt.MatchFlag.MatchExactly)[0]
    QTest.mouseClick(gallery.list.viewport(), LEFT, pos=gallery.list.visualItemRect(item).center())
    user.press(gallery.go)
    assert (user.model.settings.kernel, user.model.settings.degree) == ("poly", 2)
    assert "No line splits" in user.banner.text.text()


def test_a_project_keeps_everything(user, tmp_path):
    user.click((0, 2))
    user.use_strategy("dag")
    user.keys("Ctrl+2", "+", on=user.canvas)
    assert user.window.isWindowModified()
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "work")
    user.wait()
    assert not user.window.isWindowModified()
    saved = user.workspace.project
    user.keys("Ctrl+N", "Ctrl+1")
    user.drop(tmp_path / "work.svmgui")
    assert user.workspace.project[1:] == saved[1:]
    assert (user.document.X == saved.document.X).all()
    assert user.document.settings == saved.document.settings


def test_unsaved_work_is_not_dropped_unasked(user, tmp_path):
    user.click((0, 2))
    for keys in ("Ctrl+N", "Ctrl+Q"):
        user.keys(keys)
        user.answer(Answer.Cancel)
        assert len(user.document.X) == 121
        assert user.window.isVisible()
    user.keys("Ctrl+N")
    user.answer(Answer.Save)
    user.name_file(tmp_path / "kept.svmgui")
    user.wait()
    assert not len(user.document.X)
    user.drop(tmp_path / "kept.svmgui")
    assert len(user.document.X) == 121


def test_a_tables_settings_are_work_but_a_samples_are_not(user, table):
    user.type(user.controls.inputs["C"].field, "3")
    user.drop(table)
    assert not user.dialogs()
    user.type(user.controls.inputs["C"].field, "3")
    user.menu("choose-columns")
    user.press(user.dialog(ImportDialog).go)
    user.keys("Ctrl+N")
    assert "as a project?" in user.answer(Answer.Cancel)


def test_a_test_set_must_share_a_class(user, table):
    user.load_test_set()
    user.name_file(table)
    user.wait()
    assert "None of that file's classes" in user.banner.text.text()
    assert not user.document.test.any()


def test_a_failed_save_says_so_and_keeps_the_work(user, tmp_path):
    (tmp_path / "gone").mkdir()
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "gone" / "work.svmgui")
    user.wait()
    (tmp_path / "gone").rename(tmp_path / "moved")
    user.click((0, 2))
    user.keys("Ctrl+N")
    user.answer(Answer.Save)
    assert "work.svmgui" in user.answer()
    assert len(user.document.X) == 121


def test_the_imported_table_is_never_overwritten(user, table):
    table = table.rename(table.with_suffix(".svmgui"))
    before = table.read_bytes()
    user.drop(table)
    user.saving.write(table)
    assert "is the file that was read" in user.answer()
    assert table.read_bytes() == before


def test_every_export(user, table, tmp_path):
    user.drop(table)
    for name in ("m.json", "m.py", "m.onnx", "p.png", "p.svg", "p.pdf", "m.model", "d.libsvm"):
        said = user.export(tmp_path / name)
        assert f"{name} in {tmp_path}" in said
        assert (tmp_path / name).stat().st_size > 1000
        if name in ("m.model", "d.libsvm"):
            assert ("svm-scale" if name == "m.model" else "4 is 好瓜") in said
    texts = {"".join(element.itertext()) for element in ET.parse(tmp_path / "p.svg").iter()}
    assert texts >= {*ODD_NAMES, "<i>size", "support vector"}
    dialog = user.pick_format(".csv")
    user.press(dialog.option)
    user.press(dialog.go)
    user.name_file(tmp_path / "d.csv")
    user.answer()
    again, predicted = (
        read_points(tmp_path / "d.csv", label=name) for name in ("kind", "predicted")
    )
    assert (again.labels == read_points(table).labels).all()
    assert (predicted.labels == load_model(tmp_path / "m.json").predict(again.X)).all()
    user.use_strategy("dag")
    dialog = user.pick_format(".model")
    assert not dialog.go.isEnabled()
    assert "cannot express" in dialog.obstacle.text()
    user.dismiss()
    user.keys("Ctrl+C", on=user.canvas)
    user.wait()
    assert QApplication.clipboard().image().width() == 2 * user.canvas.width()


def test_an_export_during_a_fit_is_of_the_settings_shown(user, tmp_path):
    user.results.fitting.submit = lambda *arguments: None  # a fit that never ends
    user.type(user.controls.inputs["C"].field, "0.2")
    assert user.results.fit.model.settings.C == 10
    user.export(tmp_path / "m.json")
    svm = load_model(tmp_path / "m.json")
    assert svm.C == max(np.abs(machine.coef).max() for machine in svm.machines_) == 0.2


def test_closing_waits_for_every_export(user, tmp_path):
    for extension in (".onnx", ".py", ".json"):
        user.exporting.write(Export(Kind.MODEL, extension, ""), tmp_path / f"m{extension}")
    for command in ("copy-picture", "quit"):  # a message on the first file would take their keys
        user.actions[command].trigger()
    user.wait(user.window.isHidden)
    assert len(list(tmp_path.iterdir())) == 3


def test_a_model_file_opens_without_its_data(user, table, tmp_path):
    user.drop(table)
    user.export(tmp_path / "m.json")
    model, marks = user.model, user.canvas.backdrop.scene.marks
    user.drop(tmp_path / "m.json")
    assert len(user.document.X) == len(model.support)
    assert user.canvas.backdrop.scene.marks.free == pytest.approx(marks.free)
    user.hover(user.canvas, user.spot(user.workspace.box.centre))
    found = user.tab("Explain").explanation
    assert found.probabilities == pytest.approx(
        model.probabilities(np.array([user.workspace.probe]))[:, 0]
    )
    user.click(user.workspace.box.centre, button=RIGHT)
    assert len(user.document.X) == len(model.support)
    assert "needs the training points" in user.tab("Evaluate").summary.text()


@pytest.mark.parametrize("edited", [False, True])
def test_copied_python_and_command_give_the_model_on_screen(user, table, tmp_path, edited):
    user.drop(table)
    user.press(user.sidebar.unfold)
    user.choose(user.more.inputs["class_weight"], "My own")
    user.keys("2", on=user.canvas)
    user.type(user.more.weight.field, "2.5")
    if edited:
        user.keys("P", on=user.canvas)
        user.click(user.workspace.box.centre, button=RIGHT)
    expected, scope = user.model.probabilities(user.document.X).T, {}
    user.start_export("Python")
    user.wait()
    assert ("read_points" in QApplication.clipboard().text()) != edited
    exec(QApplication.clipboard().text(), scope)
    user.start_export("Command")
    user.wait()
    paste(QApplication.clipboard().text(), tmp_path)
    for svm in (scope["svm"], load_model(tmp_path / "model.json")):
        assert svm.predict_proba(user.document.X) == pytest.approx(expected, abs=1e-4)


VICTIM = """
import sys
from pathlib import Path
from svmgui.gui.files import autosave
from svmgui.gui.launch import application
from svmgui.gui.launch import open_windows
from tests.gui.user import User

autosave.folder = lambda: Path(sys.argv[1])
application()
user = User(open_windows("homework")[0])
user.click(*[(0.1 * k + 0.2, 0.5) for k in range(int(sys.argv[2]))])
user.drag((0, 0), (-0.3, -0.3), release=False)
user.wait(lambda: user.window.idle and not user.autosave._due.isActive())
print(flush=True)
user.wait(lambda: False)
"""


def test_killed_windows_give_their_points_back(user):
    def start(clicks):
        command = [sys.executable, "-c", VICTIM, str(autosave.folder()), str(clicks)]
        return subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def recover():
        windows = open_windows(None)
        found = {
            len(w.workspace.document.X): w.workspace.document.X[0]
            for w in windows
            if w.workspace.modified
        }
        for window in windows:
            window.close_unasked()
        return found

    with start(2) as first, start(3) as second:
        try:
            assert first.stdout.readline()  # each says when its last autosave is over
            assert second.stdout.readline()
            assert recover() == {}  # they are alive, and their work is their own
        finally:
            first.kill()
            second.kill()
    found = recover()
    assert sorted(found) == [6, 7]
    assert found[6] == pytest.approx((-0.3, -0.3), abs=0.01)
    assert recover() == {}
