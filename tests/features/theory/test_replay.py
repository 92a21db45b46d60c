"""The replay of SMO: its numbers, and its page in the Learn tab."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmgui import SvmguiError
from svmgui.analysis.inspection import inspect
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.features.theory.smo import numbers as replay
from svmgui.runtime.watch import Watch
from tests.problems import DEFINITE, blobs


def test_the_replay_plays_on_the_canvas(user):
    learn = user.tab("Theory")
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
    learn = user.tab("Theory")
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


@settings(max_examples=40)
@given(
    st.integers(0, 10**6),
    st.sampled_from(DEFINITE),
    st.sampled_from(["vote", "ovr"]),
    st.sampled_from([0.1, 10, 300]),
)
def test_a_replay_climbs_to_the_fitted_objective(seed, kernel, strategy, C):
    data = dataset_of(*blobs(60, 3, seed))
    model = train(data, Settings(kernel=kernel, strategy=strategy, C=C))
    run = replay.record(model, data, 2, Watch())
    duals, primals = (
        np.array([getattr(frame, name) for frame in run.frames]) for name in ("dual", "primal")
    )
    assert run.finished
    assert len(run.frames) <= replay.MAX_FRAMES
    assert duals[-1] == pytest.approx(inspect(model, data, 2).dual, rel=1e-4)
    assert (np.diff(duals) >= -1e-9 * duals[-1]).all()
    assert primals.min() >= duals[-1] * (1 - 1e-9)
    for before, after in zip(run.frames[:50], run.frames[1:], strict=False):
        assert set(run.rows[before.coef != after.coef]) == set(after.pair)


def test_a_replay_is_bounded():
    data = dataset_of(*blobs(3001, 2))
    with pytest.raises(SvmguiError, match="at most 3,000"):
        replay.record(train(data, Settings()), data, 0, Watch())
