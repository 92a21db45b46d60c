"""The window on a fresh install: in Python at first, and then through the change-over."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmgui.document.fit import fit_document
from svmgui.rehearsal import rehearse
from svmgui.runtime import compiled
from svmgui.runtime.native import cache, pool
from svmgui.runtime.native.numba_internals import machine_code
from svmgui.runtime.watch import Watch
from tests.runtime.test_two_speeds import forget_machine_code


@pytest.fixture
def deliveries(monkeypatch):
    """No loop has machine code, and each piece arrives only when this is released."""
    forget_machine_code(monkeypatch)
    allowed, read = threading.Semaphore(0), cache.read
    monkeypatch.setattr(compiled, "_wish", None)
    monkeypatch.setattr(compiled, "_WAIT", np.inf)  # however slow this machine is
    monkeypatch.setattr(compiled, "_ORDER", np.inf)  # only the loops that `prepare` compiles
    monkeypatch.setattr(compiled, "_MOST_FLOATS", np.inf)
    monkeypatch.setattr(cache, "read", lambda job: None)
    monkeypatch.setattr(pool.Pool, "_start_process", lambda self: None)
    monkeypatch.setattr(
        pool, "_ask", lambda _, job: allowed.acquire() and (read(job) or machine_code(job))
    )
    with compiled.compiling_elsewhere(rehearse):
        yield allowed
        allowed.release(1000)


def assert_up_to_date(user):
    user.wait()
    backdrop, document = user.canvas.backdrop, user.document
    assert backdrop.fit.document is document
    assert backdrop.order == user.canvas.order()
    afresh = user.canvas.order().paint(fit_document(document, Watch()), Watch())
    assert (afresh.scene.picture.classes != backdrop.scene.picture.classes).mean() < 1e-3


def test_it_works_before_during_and_after_the_change_over(deliveries, user):
    line = user.status.compiling
    user.wait(line.isVisible)
    user.click((0.1, 0.2))
    QTest.keyClick(user.controls.inputs["gamma"].slider, Qt.Key.Key_PageUp)
    assert_up_to_date(user)
    assert user.results.validation is not None
    assert line.isVisible()

    for step in range(4):
        deliveries.release(3)
        user.drag(user.document.X[step], (0.3 * step, -0.4))
        assert_up_to_date(user)

    deliveries.release(1000)
    user.wait(line.isHidden)
    user.use_strategy("weston-watkins")
    assert_up_to_date(user)
    assert not compiled.is_compiling()
