"""The workspace's `changed` signal, and the bindings that follow it."""

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtWidgets import QApplication, QCheckBox

from svmgui.gui.widgets.basics import bind, label
from svmgui.gui.workspace import Workspace


def test_changed_comes_once_for_an_edit_and_never_for_the_pointer_or_a_pan(user):
    heard = []
    user.workspace.changed.connect(lambda: heard.append(user.results.current))
    user.hover(user.canvas, QPoint(200, 200))
    user.wheel((0, 0), 1)
    user.wait()
    assert heard == []
    user.workspace.change_settings(C=3)
    assert heard == [None]
    user.wait()
    assert heard[-1].document is user.document


def test_a_drag_is_announced_at_its_start_and_soon_after_its_last_step(qtbot):
    workspace = Workspace(None)
    heard = []
    workspace.changed.connect(lambda: heard.append(workspace.document.settings.C))
    gesture = object()
    for C in (2, 3, 4, 5):
        workspace.change_settings(gesture, C=C)
    assert heard == [2]
    qtbot.waitUntil(lambda: heard == [2, 5])


def test_a_binding_follows_the_workspace_and_dies_with_its_widget(qtbot):
    workspace = Workspace(None)
    asked = []

    def text():
        asked.append(workspace.look.view)
        return workspace.look.view

    note = bind(workspace, label(), text=text, visible=lambda: workspace.look.margins)
    assert not note.isVisible()  # it has no parent yet, and is no window
    workspace.change_look(view="votes")
    assert note.text() == "votes"
    note.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    workspace.change_look(view="regions")
    assert asked == ["regions", "votes"]


def test_a_refused_change_leaves_the_control_as_it_was(qtbot):
    workspace = Workspace(None)
    box = bind(workspace, QCheckBox(), checked=lambda: workspace.document.settings.C < 0)
    box.clicked.connect(lambda: workspace.change_settings(C=-1))
    box.click()
    assert not box.isChecked()


def test_dropped_listeners_hear_nothing_and_new_ones_do(qtbot):
    workspace = Workspace(None)
    heard = []
    for signal in (workspace.changed, workspace.told):
        signal.connect(lambda *_: heard.append("old"))
    workspace.drop_listeners()
    workspace.changed.connect(lambda: heard.append("new"))
    workspace.change_settings(C=-1)
    assert heard == ["new"]
