"""The real window and the command line: latency, stalls, start-up and memory.

xvfb-run -s "-screen 0 1920x1200x24" python -m benchmarks.window [--seed N] [PART...]

The parts are latency and heavy (together under a minute), triangle, compare, features,
scale, start, cancel and edits.
"""

import argparse
import os
import subprocess
import sys
import threading
import time
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.bench import HOME, Bench
from benchmarks.common import Case, describe_machine, header, line, milliseconds
from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.core.strategies import STRATEGIES
from svmgui.evaluation.validation import cross_validate
from svmgui.features.duels.view import TriangleView
from svmgui.features.lessons.course import COURSE
from svmgui.features.theory.lift.view import LiftView
from svmgui.plot.regions.zones import CLASS_BITS
from svmgui.runtime.watch import Cancelled, Watch
from tests.gui.user import open_sample


def latency(bench):
    """Each timed frame is a draft of the new fit. Its classes are checked against the peer's."""
    case = Case("blobs", 1000, 4)
    bench.load(case)
    bench.wait()
    bench.size_plot()
    viewport, (X, y) = bench.canvas.figure().viewport, case._replace(seed=bench.seed).data()
    grid = centres(viewport, 1)
    peer = min(
        milliseconds(lambda model=model: model.fit(X, y).predict(grid), 2) for model in case.peers()
    )
    header(
        f"From a mouse event to the painted frame of the new fit: {case}, "
        f"{viewport.width} × {viewport.height}; the peer takes {peer:.0f} ms",
        "Gesture, view",
        "Median (ms)",
        "Slowest tenth (ms)",
        "Ratio",
        "Area as the peer's",
    )
    for view, (name, frames) in product(("regions", "probability"), bench.gestures.items()):
        bench.workspace.change_look(view=view)
        bench.load(case)
        bench.wait()
        times = frames(200)
        ratio = f"{peer / median(times):.0f}×"
        line(
            f"{name}, {view}", median(times), np.quantile(times, 0.9), ratio, agreement(bench, case)
        )


def centres(viewport, grain):
    columns, rows = (np.arange(0, n, grain) + grain / 2 for n in (viewport.width, viewport.height))
    return np.stack(viewport.to_point(*np.meshgrid(columns, rows)), -1).reshape(-1, 2)


def agreement(bench, case):
    fit, order, scene, _ = bench.painted
    _, peer = case._replace(gamma=fit.model.settings.gamma).peers()
    wanted = peer.fit(fit.data.X, fit.data.labels).predict(centres(order.viewport, order.grain))
    return f"{np.mean(scene.picture.classes.ravel() & CLASS_BITS == wanted):.2%}"


def heavy(bench):
    """A first frame shows the edit, over the last picture if the new fit is slow to come."""
    columns = ("First frame", "New fit, drafted", "Exact, after the last move", "Longest stall")
    header("Heavy scenes, in milliseconds", "Points × classes, gesture, view", *columns)
    for (points, classes), view in product(((1000, 31), (200_000, 4)), ("regions", "probability")):
        for name, frames in bench.gestures.items():
            bench.workspace.change_look(view=view)
            bench.load(Case("blobs", points, classes))
            bench.wait()
            bench.stall, bench.first_frames = 0.0, []
            times = frames(30 if points < 10_000 else 5)
            first = median(bench.first_frames)
            exact = times[-1] + bench.time(lambda: None, bench.shows_exactly)
            bench.wait()
            title = f"{points:,} × {classes}, {name}, {view}"
            line(title, first, median(times), exact, 1000 * bench.stall)


def features(bench):
    """To the first picture, or to the panel's; and then until nothing is left to do."""
    columns = ("Median", "Slowest", "Slowest to rest", "Longest stall")
    header("Lessons, the lift and Classify a table, in milliseconds", "Action", *columns)
    workspace, window = bench.workspace, bench.window

    def is_shown():
        return bench.shows_document() or window.idle  # a comparison has no canvas

    def report(title, actions, until):
        bench.wait()
        bench.stall, firsts, rests = 0.0, [], []
        for action in actions:
            firsts.append(bench.time(action, until))
            rests.append(firsts[-1] + bench.time(lambda: None, lambda: window.idle))
        line(title, median(firsts), max(firsts), max(rests), 1000 * bench.stall)

    for unit in COURSE.values():
        workspace.open(unit.project(), unit.title)
        steps = len(workspace.lesson.steps) - 1
        report(f"next step of {unit.name}", [partial(workspace.turn_step, 1)] * steps, is_shown)

    workspace.change_look(view="regions")
    for points in (200, 200_000):
        bench.load(Case("blobs", points, 2))
        bench.wait()
        show = partial(workspace.change_panels, tab="learn", topic="kernel-trick")
        report(f"open the lift, {points:,} points", [show], lambda: window.idle)
        view = window.findChild(LiftView)
        turn = partial(QTest.keyClick, view, Qt.Key.Key_Left)
        report(f"turn it, {points:,} points", [turn] * 10, lambda: True)
        workspace.change_panels(tab="explain")

    for rows in (100, 250_000):
        path = Path(HOME.name, f"{rows}.csv")
        places, _ = Case("blobs", rows, 4)._replace(seed=bench.seed + 1).data()
        np.savetxt(path, places, "%.4f", ",", header="x,y", comments="")
        bench.load(Case("blobs", 1000, 4))
        classify = partial(bench.classifying.open, path)
        report(
            f"classify {rows:,} rows",
            [classify],
            lambda: bench.document.unlabelled and bench.shows_document(),
        )
        bench.stall = 0.0
        times = bench.drag_frames(10)
        rest = times[-1] + bench.time(lambda: None, lambda: window.idle)
        line("drag a point under them", median(times), max(times), rest, 1000 * bench.stall)


def triangle(bench):
    """The digits' 45 duels, beside a frame of the γ slider on the canvas."""
    workspace, results = bench.workspace, bench.results
    workspace.change_look(view="regions")
    bench.load(Case("blobs", 1000, 4))
    bench.wait()
    frame = median(bench.slider_frames(40))
    title = f"The triangle of 45 duels; a frame on the canvas takes {frame:.1f} ms"
    header(title, "Action", "Median (ms)", "Frames", "Longest stall (ms)")
    open_sample(bench, "digits")
    view = bench.window.findChild(TriangleView)
    bench.follow(view)

    def is_painted(whole=False):
        shown, fit = view.triangle, results.current
        if not (fit and shown and shown.fit.token is fit.token):
            return False
        tiles = shown.layout.tiles if whole else []
        plots = [view.large.ready.get(shown.large), *map(view.tiles.ready.get, tiles)]
        return all(plot and plot.wish[0] is fit.token for plot in plots)

    def picks(count):
        rows = np.random.default_rng(bench.seed).permutation(len(bench.document.X))[:count]
        return [bench.time(partial(workspace.select, row[None]), is_painted) for row in rows]

    actions = {"pick a row": picks}
    for (setting, name), whole in product((("C", "C"), ("gamma", "γ")), (False, True)):
        title = f"move {name}, to {'all the tiles' if whole else 'the large duel'}"
        until = partial(is_painted, whole)
        actions[title] = partial(bench.slider_frames, setting=setting, until=until)
    for name, frames in actions.items():
        bench.wait()
        bench.stall = 0.0
        times = frames(16)
        assert len(view.triangle.layout.tiles) == 45
        line(name, median(times), f"{median(times) / frame:.1f}×", 1000 * bench.stall)


def compare(bench):
    """The last kernel is the sigmoid or the typed one, either of which can take a minute."""
    columns = ("First picture", "Third", "Last", "Longest stall")
    header("Compare's kernels, in milliseconds", "Points × classes", *columns)
    workspace = bench.workspace

    def has(count):
        tiles = bench.comparison.tiles[:5]
        return count <= sum(
            bool(tile.contender and tile.contender.refusal)
            if count == 5 and not tile.plot.fit
            else bool(tile.plot.backdrop and tile.plot.backdrop.fit.document is bench.document)
            for tile in tiles
        )

    workspace.change_panels(compared="kernel")
    for points in (200, 20_000, 200_000):  # the first loads the code
        bench.load(Case("blobs", points, 2))
        bench.wait()
        bench.stall = 0.0
        times = [bench.time(partial(workspace.change_look, view="compare"), partial(has, 1))]
        times += [bench.time(lambda: None, partial(has, count)) for count in (3, 5)]
        line(f"{points:,} × 2", *np.cumsum(times), 1000 * bench.stall)
        workspace.change_look(view="regions")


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
        return "%" in bench.comparison.disagreement.summary.text()

    for view, tab in product(("votes", "compare", "regions"), range(4, -1, -1)):  # load their code
        workspace.change_look(view=view)
        bench.tabs.setCurrentIndex(tab)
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
        tabs = [partial(bench.tabs.setCurrentIndex, tab) for tab in (1, 2, 4, 0)]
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
    parts = {
        part.__name__: part
        for part in (start, latency, heavy, triangle, compare, features, edits, scale, cancel)
    }
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    describe_machine()
    person = Bench(arguments.seed)
    for name in arguments.parts:
        parts[name](person)
    os._exit(0)
