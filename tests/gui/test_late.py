"""A late result alone: waiting, on request, refused or ready."""

import pytest
from PySide6.QtCore import QObject

from svmgui.gui.late import PATIENT_SECONDS, Late
from svmgui.gui.launch import application
from svmgui.gui.workspace import Workspace
from svmgui.runtime.errors import SvmguiError

SLOW = 2 * PATIENT_SECONDS


@pytest.fixture
def workspace():
    application()
    parent = QObject()
    yield Workspace(parent)


@pytest.fixture
def late(workspace):
    late = Late(workspace, workspace)
    yield late
    late.runner.close(wait=True)


@pytest.fixture
def finish(qtbot, late):
    return lambda: qtbot.waitUntil(lambda: not late.runner.busy, timeout=60_000)


def test_slow_work_waits_for_a_request_except_on_slides(workspace, late, finish):
    late.start(lambda _: "slow", seconds=SLOW)
    finish()
    assert late.is_on_request and late.value is None
    late.request()
    finish()
    assert late.value == "slow" and not (late.is_on_request or late.is_working)
    workspace.printing = True
    late.start(lambda _: "printed", seconds=SLOW)
    finish()
    assert late.value == "printed"


def test_a_refusal_takes_the_place_of_the_value(late, finish):
    def job(watch):
        yield "half"
        raise SvmguiError("Too few points.")

    late.start_series(job)
    finish()
    assert (late.value, late.refusal, late.is_working) == (None, "Too few points.", False)


def test_a_result_is_kept_for_as_long_as_it_stands(late, finish):
    edits = []
    late.start(lambda _: "first", stands=lambda: not edits)
    late.expire()
    late.start(lambda _: "second")
    finish()
    assert late.value == "first"
    edits.append("a point")
    late.expire("No points.")
    assert (late.value, late.refusal) == (None, "No points.")


def test_cancelled_work_delivers_nothing_and_is_on_request(late, finish):
    late.start(lambda _: "quick")
    late.cancel()
    finish()
    assert late.is_on_request and late.value is None
