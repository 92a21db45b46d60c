"""Users' text in what is exported and copied."""

import codecs

import numpy as np
from PySide6.QtWidgets import QApplication

from svmgui import load_model, read_points
from svmgui.document.making import lettered_document
from svmgui.document.project import Project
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
    user.keys("Ctrl+Shift+K")
    user.wait()
    paste(QApplication.clipboard().text(), tmp_path)
    predicted = load_model(tmp_path / "model.json").predict(document.X)
    assert np.array_equal(
        predicted == "B", user.model.classes[user.model.predict(document.X)] == "B"
    )
