"""The real window and the command line: latency, stalls, start-up and memory.

xvfb-run -s "-screen 0 1920x1200x24" python -m benchmarks.window [latency scale start cancel edits]
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QSize, Qt, QTimer
from PySide6.QtTest import QTest

from benchmarks.common import Case, describe_machine, header, line, milliseconds
from svmgui.analysis.evaluation.validation import cross_validate
from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.core.strategies import STRATEGIES
from svmgui.document.making import lettered_document
from svmgui.document.project import Project
from svmgui.gui.launch import application
from svmgui.gui.stage.canvas import Canvas
from svmgui.gui.window import Window
from svmgui.runtime.watch import Cancelled, Watch
from tests.gui.user import LEFT, PLAIN, User

HOME = tempfile.TemporaryDirectory()
os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = HOME.name


class Bench(User):
    """Waits in a real event loop, and notes the longest time for which that could not turn."""

    def __init__(self):
        application()
        self.stall, self._loop, self._until = 0.0, QEventLoop(), None
        self._beat = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer, timeout=self._tick)
        self.painted = None
        paint = Canvas.paintEvent

        def note(canvas, event):
            paint(canvas, event)
            self.painted = canvas.backdrop
            if self._until and self._until():
                self._loop.quit()

        Canvas.paintEvent = note
        super().__init__(Window())
        self.window.resize(self.window.size() + QSize(1000, 800) - self.canvas.figure().plot.size())
        self.wait()
        self.window.resize(self.window.size() + QSize(1000, 800) - self.canvas.figure().plot.size())

    def wait(self, until=None, since=None):
        self._until, self._last = until or (lambda: self.window.idle), since or time.perf_counter()
        self._beat.start()
        self._loop.exec()
        self._beat.stop()
        self._until = None
        application().processEvents()

    def _tick(self):
        self.stall, self._last = (
            max(self.stall, time.perf_counter() - self._last),
            time.perf_counter(),
        )
        if self._until():
            self._loop.quit()

    def shows_document(self):
        painted = self.painted
        if self.results.refusal:
            return True
        return (
            bool(painted)
            and painted.fit.document is self.document
            and painted.order.look == self.workspace.look
        )

    def time(self, action, until=None):
        """Milliseconds from the action to the painted frame."""
        start = time.perf_counter()
        action()
        self.wait(until or self.shows_document, start)
        return 1000 * (time.perf_counter() - start)

    def load(self, case, seed=7):
        project = Project(lettered_document(*case.data(seed)).with_settings(**case.settings))
        return self.time(lambda: self.workspace.open(project, "benchmark"))

    def drag_frames(self, count):
        spot = self.spot(self.document.X[self.results.fit.model.support[0]])
        QTest.mousePress(self.canvas, LEFT, PLAIN, spot)
        times = [
            self.time(partial(QTest.mouseMove, self.canvas, spot + QPoint(8 + k % 40, k % 2)))
            for k in range(count)
        ]
        QTest.mouseRelease(self.canvas, LEFT, PLAIN, spot)
        return times

    def slider_frames(self, count):
        slider = self.controls.inputs["gamma"].slider
        steps = [Qt.Key.Key_Right, Qt.Key.Key_Left] * (count // 2)
        return [self.time(partial(QTest.keyClick, slider, key)) for key in steps]


def latency(bench):
    case = Case("blobs", 1000, 4)
    bench.load(case)
    viewport, (X, y) = bench.canvas.figure().viewport, case.data(7)
    header(
        f"From an event to the painted frame: {case}, {viewport.width} × {viewport.height}",
        "Action",
        "Median (ms)",
        "Slowest tenth (ms)",
        "Faster peer (ms)",
        "Ratio",
    )
    rows = {}
    for view in ("regions", "votes", "probability"):
        bench.workspace.change_look(view=view)
        rows[f"drag a point, {view}"] = bench.drag_frames(100)
    bench.workspace.change_look(view="regions")
    rows["move the γ slider, regions"] = bench.slider_frames(100)
    bench.wait()
    grid = np.stack(
        viewport.to_point(*np.meshgrid(np.arange(viewport.width), np.arange(viewport.height))), -1
    ).reshape(-1, 2)
    peer = min(
        milliseconds(lambda model=model: model.fit(X, y).predict(grid), 2) for model in case.peers()
    )
    for name, times in rows.items():
        line(name, median(times), np.quantile(times, 0.9), peer, f"{peer / median(times):.0f}×")


def scale(bench):
    columns = (
        "Open",
        "Drag",
        "Votes",
        "Probability",
        "Slowest strategy",
        "Compare",
        "Slowest tab",
        "Longest stall",
    )
    header("Milliseconds to the first picture, by size", "Points × classes", *columns)
    workspace, window = bench.workspace, bench.window

    def shaded():
        ready = workspace.look.view == "votes" or bench.painted.fit.model.platt is not None
        return ready and bench.shows_document()

    def compared():
        return "%" in window.stage.compare.disagreement.summary.text()

    for view, tab in product(("votes", "compare", "regions"), range(4, -1, -1)):  # load their code
        workspace.change_look(view=view)
        window.tabs.setCurrentIndex(tab)
        bench.wait()
    for points, classes in product((200, 2000, 20_000, 200_000), (2, 4, 12, 31)):
        bench.stall = 0.0
        cells = [bench.load(Case("checkerboard" if classes == 4 else "blobs", points, classes))]
        cells.append(median(bench.drag_frames(5)))
        for view in ("votes", "probability"):
            cells.append(bench.time(partial(workspace.change_look, view=view), shaded))
        workspace.change_look(view="regions")
        changes = [
            partial(workspace.change_settings, strategy=name) for name in [*STRATEGIES, "vote"]
        ]
        cells.append(max(map(bench.time, changes)))
        bench.wait()
        cells.append(bench.time(partial(workspace.change_look, view="compare"), compared))
        workspace.change_look(view="regions")
        bench.wait()
        tabs = [partial(window.tabs.setCurrentIndex, tab) for tab in (1, 2, 4, 0)]
        cells.append(max(bench.time(tab, lambda: window.idle) for tab in tabs))
        line(f"{points:,} × {classes}", *cells, 1000 * bench.stall)


SHOWN = """
from PySide6.QtCore import QTimer
import os
def leave(widget):
    widget.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
"""
STARTS = {
    "an empty PySide6 and pyqtgraph window": SHOWN
    + "import pyqtgraph as pg; app = pg.mkQApp(); leave(pg.PlotWidget); "
    "w = pg.PlotWidget(); w.show(); app.exec()",
    "svmgui, to the window on screen": SHOWN
    + "from svmgui.gui.stage.canvas import Canvas; leave(Canvas); "
    "from svmgui.cli import main; main([])",
    "svmgui, to the first picture": """
import os
from svmgui.gui.stage.canvas import Canvas
Canvas._receive = lambda *_: os._exit(0)
from svmgui.cli import main; main([])""",
    "import sklearn.svm": "import sklearn.svm",
}


def start(_):
    def seconds(*words, runs=5, **environment):
        job = partial(
            subprocess.run,
            [sys.executable, *words],
            check=True,
            capture_output=True,
            env=os.environ | environment,
        )
        return min(milliseconds(job, 1e-9) for _ in range(runs)) / 1000

    header("Starting a process", "What", "Seconds")
    for name, code in STARTS.items():
        line(name, seconds("-c", code))
    model = str(Path(HOME.name, "iris.json"))
    line("svmgui train iris", seconds("-m", "svmgui", "train", "iris", "-o", model))
    line("svmgui predict, 150 rows", seconds("-m", "svmgui", "predict", model, "iris"))


def cancel(_):
    header("From Cancel to the end of the job", "Job", "Slowest of five (ms)")

    def job(case, watch, work=train, **more):
        data, settings = dataset_of(*case.data()), Settings(**case.settings, **more)
        return lambda: work(data, settings, watch)

    def calibrated(data, settings, watch):
        return calibrate(data, train(data, settings, watch), watch)

    jobs = [
        (Case("moons", 250_000, 2, "sigmoid"), {}),
        (Case("moons", 250_000, 2, "rbf", 1000, 300), {}),
        (Case("blobs", 250_000, 31), {"work": calibrated}),
        (Case("blobs", 250_000, 4, "rbf", 1e4), {"work": cross_validate}),
        (Case("blobs", 30_000, 4, "rbf", 10, 30), {"strategy": "weston-watkins"}),
        (Case("blobs", 12_000, 4, "rbf", 10, 8), {"strategy": "ovr", "loss": "logistic"}),
    ]
    for case, more in jobs:
        delays = []
        for pause in (0.1, 0.3, 0.5, 0.8, 1.1):
            watch, asked = Watch(), []
            work = job(case, watch, **more)
            timer = threading.Timer(
                pause,
                lambda watch=watch, asked=asked: (
                    asked.append(time.perf_counter()),
                    watch.cancel(),
                ),
            )
            timer.start()
            try:
                work()
            except Cancelled:
                delays.append(time.perf_counter() - asked[0])
            timer.cancel()
        line(
            ", ".join([str(case), *(getattr(value, "__name__", value) for value in more.values())]),
            1000 * max(delays),
        )


def edits(bench):
    header("Memory over 5,000 edits of 1,000 points", "Edits", "Resident (MB)")
    bench.load(Case("blobs", 1000, 4))
    for done in range(1000, 5001, 1000):
        for _ in range(250):
            bench.drag_frames(4)
        line(
            f"{done:,}",
            int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024,
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, latency, edits, scale, cancel)}
    describe_machine()
    person = Bench()
    for name in sys.argv[1:] or parts:
        parts[name](person)
    os._exit(0)
