"""Exporting a picture from the window."""

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmgui.document.samples import samples
from svmgui.gui.files.picture_dialog import PictureDialog


def opened(user, extension=".pdf"):
    user.press(user.pick_format(extension).go)
    return user.dialog(PictureDialog)


def fill(user, field, text):
    QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(field, text)
    user.wait()


def test_the_choices_are_previewed_saved_and_remembered(user, tmp_path):
    user.drop(samples()["penguins"].path)
    dialog = opened(user)
    assert not dialog.preview.image.allGray()
    user.choose(dialog.preset, "Journal column")
    user.press(dialog.grey)
    user.press(dialog.limited)
    fill(user, dialog.limits[1], "80")
    fill(user, dialog.title, "Bills")
    image = dialog.preview.image
    assert image.allGray()
    assert image.width() / image.height() == pytest.approx(85 / 80, abs=0.01)
    user.press(dialog.go)
    user.name_file(tmp_path / "p.pdf")
    user.answer()
    (page,) = PdfReader(tmp_path / "p.pdf").pages
    assert page.mediabox.width == 241
    assert {"Bills", "80", "Gentoo"} <= set(page.extract_text().split())

    again = opened(user).page
    assert (again.title, again.limits[1]) == ("Bills", 80)
    user.dismiss()
    user.drop(samples()["moons"].path)
    dialog = opened(user)
    assert dialog.page == again._replace(title="", limits=None)
    assert dialog.preset.currentText() == "Journal column"


def test_a_bad_value_is_named_and_a_good_one_copied(user):
    user.drop(samples()["moons"].path)
    dialog = opened(user, ".png")
    fill(user, dialog.sides[0], "wide")
    assert "30 to 500 mm" in dialog.obstacle.text()
    assert not dialog.go.isEnabled()
    fill(user, dialog.sides[0], "50,8")
    fill(user, dialog.sides[1], "60")
    fill(user, dialog.font_size, "40")
    assert "too little room" in dialog.obstacle.text()
    assert dialog.obstacle.height() >= dialog.obstacle.heightForWidth(dialog.obstacle.width())
    assert not dialog.copy.isEnabled()
    fill(user, dialog.font_size, "6")
    assert dialog.preset.currentText() == "Custom"
    user.press(dialog.copy)
    user.wait()
    assert QApplication.clipboard().image().width() == 1200
