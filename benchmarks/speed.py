"""svmgui beside LIBSVM and Intel's SVC, warm, through the public interface.

python -m benchmarks.speed [PART...] [--seed N] [--files TABLE...]

It prints every case, and ends with a summary of each part.
"""

import argparse
import subprocess
import sys
import tempfile
import traceback
from functools import partial
from pathlib import Path
from random import Random
from statistics import geometric_mean, median

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, StratifiedKFold

import svmgui
from benchmarks import cases
from benchmarks.answers import check_fit, check_optimum
from benchmarks.common import Case, describe_machine, figure, file_case, header, line, milliseconds
from benchmarks.peers import Peers
from svmgui.features.tune.search import DEFAULT_C, DEFAULT_GAMMA

COLUMNS = ("Data (points × classes), model", "Faster peer (ms)", "svmgui (ms)", "Ratio")
SUMMARY = []  # each table's title, and its ratios
FAILURES = []
PEERS = Peers()


def patience(seconds):
    """How long a peer may run, given our time. Stopping it can only lower the ratio."""
    return max(min(40 * seconds, 3), 12 * seconds, 0.6)


def checked(check):
    """A failure is printed, and fails the run only at the end, so that a long run is not lost."""
    try:
        check()
    except AssertionError:
        FAILURES.append(traceback.format_exc())
        print(FAILURES[-1], flush=True)


def race_fits(title, drawn, **more):
    header(title, *COLUMNS)
    ratios = []
    for case in drawn:
        (X, y), ours = case.data(), case.ours(**more)
        time = milliseconds(partial(ours.fit, X, y), 0.1)
        peer = PEERS.fastest(case, patience(time / 1000), **more)
        checked(partial(check_fit, case, X, y, ours, peer.model))
        ratios.append(peer.milliseconds / time)
        over = "over " if peer.model is None else ""
        line(str(case), over + figure(peer.milliseconds), time, f"{over}{ratios[-1]:.1f}×")
    SUMMARY.append((title, ratios))


def race(title, drawn, contest):
    """`contest(case)` gives the peers' two jobs and ours, and a check to run after them."""
    header(title, *COLUMNS)
    ratios = []
    for case in drawn:
        *jobs, check = contest(case)
        *peers, ours = map(milliseconds, jobs)
        checked(check)
        ratios.append(min(peers) / ours)
        line(str(case), min(peers), ours, f"{ratios[-1]:.1f}×")
    SUMMARY.append((title, ratios))


def fit(random, files):
    drawn = cases.assorted(random, 40, 200, 30_000, (2, 2, 3, 4, 12, 31))
    race_fits("Fit: all kernels, 200 to 30,000 points", [*drawn, *map(file_case, files)])


def narrow(random, _):
    race_fits("Fit: γ 30 to 1,000, 3,000 to 20,000 points", cases.narrow(random))


def grid(random, _):
    for points in (1000, 5000, 20_000):
        race_fits(f"Fit: the tuning grid, {points:,} points", cases.grid(random, points))


def probability(random, _):
    for count, fewest, most in ((30, 200, 500), (12, 1000, 10_000)):
        drawn = cases.assorted(random, count, fewest, most, costs=(1, 100))
        race_fits(f"Fit with probabilities, {fewest:,} to {most:,} points", drawn, probability=True)


def picture(random, _):
    xs, ys = np.linspace(-3, 3, 1000), np.linspace(-2.4, 2.4, 800)
    places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    def contest(case):
        (X, y), ours, peers = case.data(), case.ours(), case.peers()

        def check():
            labels, some = ours.predict_grid(xs, ys).ravel()[::7], places[::7]
            assert (labels == ours.predict(some)).all(), case
            assert case.kernel == "sigmoid" or (labels == peers[0].predict(some)).mean() > 0.995

        jobs = [lambda peer=peer: peer.fit(X, y).predict(places) for peer in peers]
        return *jobs, lambda: ours.fit(X, y).predict_grid(xs, ys), check

    race("Fit, and predict at 1000 × 800", cases.pictures(random), contest)


def predict(random, _):
    for count in (1000, 100_000):
        points = np.random.default_rng(random.randrange(10**6)).normal(size=(count, 2))

        def contest(case, points=points):
            models = [model.fit(*case.data()) for model in (*case.peers(), case.ours())]

            def check():
                same = models[0].predict(points[:5000]) == models[2].predict(points)[:5000]
                assert case.kernel == "sigmoid" or same.mean() > 0.995, case

            return *(partial(model.predict, points) for model in models), check

        race(f"Predict {count:,} scattered points", cases.pictures(random), contest)


def tune(random, _):
    cells = {"C": DEFAULT_C, "gamma": DEFAULT_GAMMA}

    def contest(case):
        (X, y), folds = case.data(), StratifiedKFold(5, shuffle=True, random_state=0)
        searches = [
            GridSearchCV(peer, cells, cv=folds, n_jobs=2, refit=False) for peer in case.peers()
        ]
        ours = partial(svmgui.tune, case.ours(), X, y, **cells)
        for search in searches:
            search.fit(X[:50], y[:50])  # starts its worker processes

        def check():
            assert abs(ours().accuracy.max() - searches[0].best_score_) < 0.025, case

        return *(partial(search.fit, X, y) for search in searches), ours, check

    shapes = ("blobs", "spirals", "moons")
    drawn = [Case(shape, 500, 4, seed=random.randrange(10**6)) for shape in shapes]
    race("Tune, 500 points, against GridSearchCV", drawn, contest)


def others(random, _):
    variants = {
        "Weston–Watkins": {"strategy": "weston-watkins"},
        "Logistic": {"strategy": "ovr", "loss": "logistic"},
        "Squared": {"strategy": "ovr", "loss": "squared"},
    }
    header("Times as long as our one-vs-rest hinge fit", COLUMNS[0], "Hinge (ms)", *variants)
    rows = []
    for cell in cases.grid(random, 0, classes=(3, 4)):
        case = cell._replace(points=round(cases.between(random, 200, 5000)))
        models = [case.ours(**more) for more in ({"strategy": "ovr"}, *variants.values())]
        for model in models:
            model.fit(*case.data())  # the first to need some machine code would be timed loading it
        hinge, *rest = (milliseconds(partial(model.fit, *case.data()), 0.03) for model in models)
        for model in models:
            checked(partial(check_optimum, case, *case.data(), model))
        rows.append([time / hinge for time in rest])
        line(str(case), hinge, *(f"{ratio:.1f}×" for ratio in rows[-1]))
    for name, of in (("Median", median), ("Worst", max)):
        line(name, "", *(f"{of(column):.1f}×" for column in zip(*rows, strict=True)))
    line("Over 10×", "", *(str(count) for count in (np.array(rows) > 10).sum(axis=0)))


def read(_, __):
    header("Read 250,000 rows", "File", "pandas (ms)", "svmgui (ms)", "Times as long")
    X, y = Case("blobs", 250_000, 3).data()
    words = np.array(["setosa", "versicolor", "virginica"])[y]
    files = {
        "17 digits, word labels": (X, words, {}),
        "3 decimals, word labels": (X.round(3), words, {}),
        "3 decimals, number labels": (X.round(3), y, {}),
        "semicolons and decimal commas": (X.round(3), words, {"sep": ";", "decimal": ","}),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.csv")
        for name, (points, labels, form) in files.items():
            pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "class": labels}).to_csv(
                path, index=False, **form
            )
            assert (points == svmgui.read_points(path).X).all()
            theirs, ours = (
                milliseconds(job, 1)
                for job in (partial(pd.read_csv, path, **form), partial(svmgui.read_points, path))
            )
            line(name, theirs, ours, f"{ours / theirs:.1f}×")


def memory(_, __):
    header("Peak memory of a whole process that fits with probabilities", "Data, model", "MB")
    cases = [Case("moons", 250_000, 2, gamma=gamma) for gamma in (0.001, 0.5, 30, 1000)]
    for case in (*cases, Case("blobs", 250_000, 31)):
        code = f"""from benchmarks.common import Case
case = {case!r}
case.ours(probability=True).fit(*case.data())
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])"""
        line(str(case), int(subprocess.check_output([sys.executable, "-c", code])) / 1024)


def summarise():
    header("Summary", "Work", "Cases", "Median", "Geometric mean", "Worst", "Under 5×")
    for title, ratios in SUMMARY:
        figures = (f"{of(ratios):.1f}×" for of in (median, geometric_mean, min))
        line(title, str(len(ratios)), *figures, str(sum(ratio < 5 for ratio in ratios)))


if __name__ == "__main__":
    every = (fit, narrow, grid, probability, picture, predict, tune, others, read, memory)
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=0, help="tune on one, and record another")
    parser.add_argument("--files", nargs="*", default=[], help="tables to add to the fits")
    arguments = parser.parse_args()
    for case in (Case("blobs", 200, 3), Case("blobs", 200, 3, "linear")):
        for model in (*case.peers(), case.ours(probability=True)):
            model.fit(*case.data()).predict(np.zeros((6000, 2)))
        model.predict_grid(np.arange(-50, 50) / 50, np.arange(-50, 50) / 50)
    describe_machine()
    for name in arguments.parts:
        parts[name](Random(f"{name} {arguments.seed}"), arguments.files)
    summarise()
    sys.exit("\n".join(FAILURES) or None)
