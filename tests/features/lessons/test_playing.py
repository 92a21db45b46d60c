"""Opening a lesson and going through it, in the window."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QSlider

from svmgui.document.project import parse_project
from svmgui.features.lessons.course import COURSE
from svmgui.gui.files.gallery import Gallery
from svmgui.gui.launch import open_windows
from tests.gui.user import LEFT, autosaves, open_sample

STORED = Path(__file__).parents[2] / "stored" / "lesson_v2.svmgui"


@pytest.fixture
def file(user, tmp_path):
    """The stored lesson, open at its first step."""
    path = Path(shutil.copy(STORED, tmp_path))
    user.drop(path)
    assert user.workspace.place == 2
    user.keys("PgUp", "PgUp", on=user.canvas)
    user.wait()
    return path


def test_the_heading_shows_the_step_as_text(user, file):
    heading = user.step_heading
    assert (heading.title.text(), heading.count.text()) == ("Three points", "1 of 4")
    shown = QTextDocumentFragment.fromHtml(heading.text.text()).toPlainText()
    assert shown == "Drag one.\n<b>Which</b> matter?"
    assert not heading.previous.isEnabled()
    assert user.banner.text.text() == ""
    user.press(heading.next)
    assert (heading.title.text(), user.model.settings.kernel) == ("异或", "poly")
    user.press(heading.present)
    assert user.workspace.presenting
    assert not heading.isVisible()


def test_playing_a_handout_is_not_work(user, file):
    user.hand_out(handout := file.with_stem("handout"))
    written = handout.read_bytes()
    user.drop(handout)
    user.drag((3, 3), (3, 2))
    user.workspace.change_settings(C=0.5)
    assert user.document.X[1].tolist() != [3, 3]
    assert not user.window.isWindowModified()
    user.keys("R")
    assert (user.document.X[1].tolist(), user.document.settings.C) == ([3, 3], float("inf"))
    user.drag((3, 3), (3, 2))
    assert user.window.close()
    assert handout.read_bytes() == written


def test_the_keys_work_wherever_the_focus_is(user, file):
    for kind in (QSlider, QComboBox, QAbstractItemView):
        widget = next(w for w in user.window.findChildren(kind) if w.isVisible() and w.isEnabled())
        prepared = user.document
        user.keys("PgUp", on=widget)
        assert user.document is prepared
        user.workspace.change_settings(C=2)
        user.keys("R", on=widget)
        assert user.document is prepared
        user.keys("PgDown", on=widget)
        assert user.workspace.place == 1
        user.keys("PgUp")
        user.wait()


def test_undo_brings_a_whole_screen_back(user, file):
    workspace = user.workspace
    user.keys("H", "+", "Alt+4")
    left = workspace.screen
    user.keys("PgDown", "M")
    arrived = workspace.screen
    user.keys("Ctrl+Z")
    assert workspace.screen[1:] == left[1:]
    assert user.document.same_points(left.document)
    assert user.tabs.picked == "tune"
    assert user.step_heading.count.text() == "1 of 4"
    user.keys("Ctrl+Y")
    assert (workspace.place, workspace.screen[1:]) == (1, arrived[1:])


def test_notes_and_answers_are_work(user, file):
    workspace = user.workspace
    workspace.change_lesson(workspace.lesson._replace(notes="Mine"), 0)
    assert user.window.isWindowModified()
    user.wait(lambda: any(autosaves()))
    assert parse_project(autosaves()[0].read_bytes()).lesson.notes == "Mine"
    user.keys("Ctrl+Z")
    assert not user.window.isWindowModified()
    user.keys("PgDown", "PgDown")
    for answer in (None, ("1", "1", "0")):
        step = workspace.step._replace(answer=answer)
        workspace.change_lesson(workspace.lesson.with_step(2, step), 2)
    workspace.change_look(hidden=False)
    assert user.window.isWindowModified()
    user.keys("Ctrl+Z")
    assert workspace.look.hidden


def test_a_long_text_leaves_the_plot_most_of_the_room(user, file):
    user.window.resize(1024, 768)
    workspace = user.workspace
    heading = user.step_heading
    for repeats, is_whole in ((8, True), (400, False)):
        step = workspace.step._replace(text="The street is as wide as it can be. " * repeats)
        workspace.change_lesson(workspace.lesson.with_step(0, step), 0)
        user.wait()
        assert (heading.text.visibleRegion().boundingRect() == heading.text.rect()) == is_whole
        assert heading.text.height() >= heading.text.heightForWidth(heading.text.width())
        assert user.canvas.height() > user.stage.height() / 2


def test_the_first_screen_leads_to_a_lesson(newcomer, tmp_path):
    user, welcome = newcomer, newcomer.welcome
    user.press(welcome.learn)
    gallery = user.dialog(Gallery)
    user.pick_item(gallery.lessons, 1)
    user.press(gallery.go)
    user.wait()
    assert (user.workspace.name, user.workspace.place) == ("Kernels", 0)
    assert not welcome.isVisible()
    user.keys("PgDown", "Ctrl+S")
    user.name_file(tmp_path / "mine")
    user.wait()
    copy = parse_project((tmp_path / "mine.svmgui").read_bytes())
    assert (copy.place, len(copy.lesson.steps)) == (1, len(user.workspace.lesson.steps))
    open_sample(user, "moons")
    assert not welcome.isVisible()
    assert not user.step_heading.isVisible()


def test_the_gallery_and_the_command_line_open_lessons(user):
    user.keys("Ctrl+Shift+O")
    gallery = user.dialog(Gallery)
    for shelf in (gallery.list, gallery.lessons):
        QTest.mouseClick(shelf.viewport(), LEFT, pos=shelf.visualItemRect(shelf.item(3)).center())
    assert gallery.caption.text() == COURSE["many-classes"].summary
    assert not gallery.list.selectedItems()
    user.press(gallery.go)
    user.wait()
    assert user.workspace.name == "Many classes"
    user.take_lesson(5)
    user.wait()
    assert user.workspace.name == "Exercises"
    (window,) = open_windows("margins")
    user.wait(lambda: window.idle)
    assert (window.workspace.name, window.workspace.place) == ("Margins", 0)
    assert window.close()


def test_a_project_keeps_its_probe_tab_and_caption_but_no_remark(user, tmp_path):
    caption = user.workspace.caption
    user.keys("X", "Alt+2", on=user.canvas)
    project = user.workspace.project
    user.workspace.open(project, "Lost", remark="It is back.", unsaved=True)
    assert user.banner.text.text() == "It is back."
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "kept")
    user.wait()
    user.keys("Ctrl+N", "Alt+1")
    user.drop(tmp_path / "kept.svmgui")
    assert (user.workspace.caption, user.tabs.picked) == (caption, "points")
    assert (user.workspace.pinned, user.workspace.probe) == (True, project.probe)
    user.workspace.change_settings(strategy="dag")
    assert user.workspace.caption == ""
