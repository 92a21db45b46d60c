"""The replay of SMO, in the Learn tab."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def test_the_replay_plays_on_the_canvas(user):
    learn = user.tab("Learn")
    learn.pick("smo")
    user.wait()
    lesson = learn.pages.currentWidget()
    user.press(lesson.step)
    user.press(lesson.step)
    user.wait()
    assert sorted(user.document.labels[user.results.preview[0].working_pair]) == [0, 1]
    assert len(user.canvas.backdrop.scene.marks.free) == 2
    QTest.keyClick(lesson.scrubber, Qt.Key.Key_End)
    QTest.keyClick(lesson.scrubber, Qt.Key.Key_Left)
    user.press(lesson.play)
    user.wait()
    assert user.canvas.backdrop.fit.model.machines.norm == pytest.approx(
        user.model.machines.norm, rel=2e-3
    )
    user.tab("Explain")
    assert user.canvas.backdrop.fit.token is user.results.current.token


@pytest.fixture
def lesson(user):
    learn = user.tab("Learn")
    learn.pick("smo")
    user.wait()
    return learn.pages.currentWidget()


def test_the_replay_plays_on_in_a_presentation(user, lesson):
    user.press(lesson.play)
    user.keys("F5")
    assert lesson.play.text() == "Pause"
    reached = lesson.scrubber.value()
    user.wait(lambda: lesson.scrubber.value() != reached and user.results.preview)
    assert user.headline.title.text().startswith("SMO after step")
    assert user.canvas.fit is not user.results.current
    user.keys("X", "Esc")
    assert user.tabs.isVisible()
    assert user.workspace.pinned
    assert user.results.preview


@pytest.mark.parametrize("keys", [("Ctrl+A", "L"), (",", ","), ("Alt+1", "Esc")], ids=str)
def test_a_presented_replay_ends_when_it_is_out_of_date(user, lesson, keys):
    user.press(lesson.play)
    user.wait(lambda: user.results.preview)
    user.keys("F5", *keys)
    assert (lesson.play.text(), user.results.preview) == ("Play", None)
