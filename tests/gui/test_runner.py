"""The Runner alone, with jobs that wait at a gate."""

import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QObject

from svmgui.gui.launch import application
from svmgui.gui.runner import Progress, Runner
from svmgui.runtime.errors import SvmguiError

LONG = 60_000  # milliseconds that only a failing test waits


@pytest.fixture
def make_runner(qtbot):
    application()
    parent = QObject()
    yield lambda patience=0.0: Runner(parent, patience)
    for runner in parent.findChildren(Runner):
        runner.close(wait=True)


@pytest.fixture
def finish(qtbot):
    return lambda runner: qtbot.waitUntil(lambda: not runner.busy, timeout=LONG)


def start_held(runner, gate, heard):
    def work(watch):
        watch.begin("Waiting")
        gate.hold(watch)
        return "held"

    runner.run(work, heard.append, heard.append)
    assert gate.reached.wait(LONG / 1000)


def test_results_are_made_on_a_worker_and_arrive_here_in_order(make_runner, finish):
    runner, heard, here = make_runner(), [], threading.current_thread()
    runner.submit(
        lambda watch: ((k, threading.current_thread() is here) for k in range(3)),
        lambda result: heard.append((*result, threading.current_thread() is here)),
    )
    finish(runner)
    assert heard == [(k, False, True) for k in range(3)]


@pytest.mark.parametrize(
    ("patience", "expected"), [(0, [2]), (3600, ["held", 2]), (None, ["held", 0, 1, 2])]
)
def test_patience_decides_which_jobs_are_superseded(make_runner, gate, finish, patience, expected):
    runner, heard = make_runner(patience), []
    start_held(runner, gate, heard)
    for k in range(3):
        runner.run(lambda watch, k=k: k, heard.append)
    gate.opened.set()
    finish(runner)
    assert heard == expected


def test_a_job_that_outlasts_the_patience_gives_way(make_runner, gate, finish):
    runner, heard = make_runner(0.05), []
    start_held(runner, gate, heard)
    runner.run(lambda watch: "newer", heard.append)
    finish(runner)
    assert heard == ["newer"]


def test_cancel_stops_the_running_job_and_drops_the_waiting_ones(make_runner, gate, finish):
    runner, heard = make_runner(None), []
    start_held(runner, gate, heard)
    runner.run(lambda watch: heard.append("ran"), heard.append)
    assert runner.progress.stage == "Waiting"
    runner.cancel()
    assert runner.progress == Progress()
    finish(runner)
    assert heard == []


def test_cancel_drops_a_result_that_is_already_on_its_way(make_runner, gate, finish):
    def job(watch):
        yield "sent"
        gate.hold(watch)

    runner, heard = make_runner(), []
    runner.submit(job, heard.append)
    assert gate.reached.wait(LONG / 1000)
    runner.cancel()
    finish(runner)
    assert heard == []


def test_errors_are_refusals_and_only_unexpected_ones_are_raised(make_runner, finish, monkeypatch):
    def refuse(watch):
        raise SvmguiError("Too few points.")

    runner, heard, raised = make_runner(None), [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: raised.append(kind))
    for work in (refuse, lambda watch: 1 / 0, lambda watch: "fine"):
        runner.run(work, heard.append, heard.append)
    finish(runner)
    assert heard == ["Too few points.", "An unexpected error ended the work.", "fine"]
    assert raised == [ZeroDivisionError]


def test_a_closed_runner_ends_its_job_and_runs_no_other(make_runner, gate, finish):
    runner, heard = make_runner(), []
    start_held(runner, gate, heard)
    runner.close(wait=True)
    runner.run(lambda watch: heard.append("ran"), heard.append)
    finish(runner)
    assert heard == []


DELETING = """
import sys
from itertools import repeat
from PySide6.QtCore import QCoreApplication, QEvent, QObject
from svmgui.gui.runner import Runner

app = QCoreApplication()
sys.setswitchinterval(1e-6)
late = []
for _ in range(1500):
    owner, results = QObject(), []
    runner = Runner(owner)
    runner.submit(lambda watch: repeat(0, 30), results.append)
    runner._thread.shutdown(False)
    owner.deleteLater()
    app.sendPostedEvents(owner, QEvent.Type.DeferredDelete)
    app.processEvents()
    late += results
sys.exit(len(late) > 0)
"""


def test_a_runner_can_be_deleted_while_its_job_sends_results():
    """As at a change of language. It is a race, and losing it ends the process."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", DELETING], env=environment).returncode == 0
