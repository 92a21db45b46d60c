"""The speed table: svmgui beside LIBSVM and Intel's SVC, warm, through the public interface.

python -m benchmarks.speed [fit probability picture predict tune others read memory] [--files ...]
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.model_selection import GridSearchCV, StratifiedKFold

import svmgui
from benchmarks.cases import FITS, PICTURES, PROBABILITIES
from benchmarks.common import Case, describe_machine, file_case, header, line, milliseconds, summary
from svmgui.analysis.evaluation.tuning import DEFAULT_C, DEFAULT_GAMMA

COLUMNS = ("LIBSVM (ms)", "Intel (ms)", "svmgui (ms)", "Ratio")


def kernel_sums(case, points, vectors, coef):
    """By scikit-learn's kernels, so that the check does not rest on ours."""
    parts = np.array_split(points, len(points) * len(vectors) // 10**7 + 1)
    options = {"metric": case.kernel, "filter_params": True, "degree": 3, **case.settings}
    return np.concatenate([pairwise_kernels(part, vectors, **options) @ coef for part in parts])


def dual_objective(case, vectors, coef):
    return np.abs(coef).sum() - coef @ kernel_sums(case, vectors, vectors, coef) / 2


def check_answer(case, X, y, ours, libsvm):
    """The dual objective is no worse than LIBSVM's, to 1e-5; with the sigmoid, KKT holds to tol."""
    edges = np.cumsum([0, *libsvm.n_support_])
    for machine, (a, b) in zip(ours.machines_, combinations(range(case.classes), 2), strict=True):
        assert machine.converged, case
        if case.kernel == "sigmoid":
            coef, rows = np.zeros(len(y)), np.flatnonzero((y == a) | (y == b))
            coef[machine.support] = machine.coef
            sign, coef = np.where(y[rows] == machine.positive, 1, -1), coef[rows]
            slope = sign - kernel_sums(case, X[rows], machine.support_vectors, machine.coef)
            rising, falling = (
                coef < np.maximum(sign, 0) * case.C,
                coef > np.minimum(sign, 0) * case.C,
            )
            assert slope[rising].max() - slope[falling].min() <= 1.001e-3, case
        else:
            first, second = np.arange(*edges[a : a + 2]), np.arange(*edges[b : b + 2])
            coef = np.append(libsvm.dual_coef_[b - 1, first], libsvm.dual_coef_[a, second])
            theirs = dual_objective(case, libsvm.support_vectors_[np.append(first, second)], coef)
            assert dual_objective(case, machine.support_vectors, machine.coef) >= theirs * (
                1 - 1e-5
            ), case


def race(title, cases, contest):
    """`contest(case)` gives the three jobs, and a check to run after them."""
    header(title, "Data (points × classes), model", *COLUMNS)
    rows = []
    for case in cases:
        *jobs, check = contest(case)
        rows.append([milliseconds(job) for job in jobs])
        check()
        line(str(case), *rows[-1], f"{min(rows[-1][:2]) / rows[-1][2]:.1f}×")
    summary([min(libsvm, intel) / ours for libsvm, intel, ours in rows])
    return rows


def fits(case, **more):
    (X, y), ours, peers = case.data(), case.ours(**more), case.peers(**more)
    jobs = [partial(model.fit, X, y) for model in (*peers, ours)]
    return *jobs, lambda: check_answer(case, X, y, ours, peers[0])


def fit(files):
    race("Fit", [*FITS, *map(file_case, files)], fits)


def probability(_):
    race("Fit with probabilities", PROBABILITIES, partial(fits, probability=True))


def picture(_):
    xs, ys = np.linspace(-3, 3, 1000), np.linspace(-2.4, 2.4, 800)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    def contest(case):
        (X, y), ours, peers = case.data(), case.ours(), case.peers()

        def check():
            labels = ours.predict_grid(xs, ys).ravel()[::7]
            assert (
                labels == ours.decision_function(grid[::7]).reshape(len(labels), -1).argmax(axis=1)
            ).all() or case.classes == 2
            assert (
                case.kernel == "sigmoid" or (labels == peers[0].predict(grid[::7])).mean() > 0.998
            ), case

        jobs = [lambda peer=peer: peer.fit(X, y).predict(grid) for peer in peers]
        return *jobs, lambda: ours.fit(X, y).predict_grid(xs, ys), check

    race("Edit to picture: fit, and predict at 1000 × 800", PICTURES, contest)


def predict(_):
    for count in (1000, 100_000):
        points = np.random.default_rng(1).normal(size=(count, 2))

        def contest(case, points=points):
            models = [model.fit(*case.data()) for model in (*case.peers(), case.ours())]

            def check():
                same = models[0].predict(points[:5000]) == models[2].predict(points)[:5000]
                assert case.kernel == "sigmoid" or same.mean() > 0.995, case

            return *(partial(model.predict, points) for model in models), check

        rows = race(f"Predict {count:,} scattered points", PICTURES, contest)
        for k, peer in enumerate(("LIBSVM", "Intel")):
            summary([row[k] / row[2] for row in rows], peer)


def tune(_):
    grid = {"C": DEFAULT_C, "gamma": DEFAULT_GAMMA}

    def contest(case):
        (X, y), folds = case.data(), StratifiedKFold(5, shuffle=True, random_state=0)
        searches = [
            GridSearchCV(peer, grid, cv=folds, n_jobs=2, refit=False) for peer in case.peers()
        ]
        ours = partial(svmgui.tune, case.ours(), X, y, **grid)
        for search in searches:
            search.fit(X, y)  # starts its worker processes

        def check():
            assert abs(ours().accuracy.max() - searches[0].best_score_) < 0.025, case

        return *(partial(search.fit, X, y) for search in searches), ours, check

    cases = [Case(shape, 500, 4) for shape in ("blobs", "spirals", "moons")]
    race("Tune: 11 × 10 grid, 5 folds, against GridSearchCV(n_jobs=2)", cases, contest)


def others(_):
    header(
        "The other fits, as multiples of our one-vs-rest hinge fit",
        "Data, model",
        "Hinge (ms)",
        "Weston–Watkins",
        "Logistic",
        "Squared",
    )
    for case in (
        Case("blobs", 1000, 4),
        Case("rings", 1000, 3, "poly"),
        Case("blobs", 1000, 4, "linear"),
        Case("spirals", 1000, 3, "rbf", 10, 3),
        Case("blobs", 1000, 12),
    ):
        variants = [{"strategy": "ovr"}, {"strategy": "weston-watkins"}]
        variants += [{"strategy": "ovr", "loss": loss} for loss in ("logistic", "squared")]
        models = [case.ours(**variant).fit(*case.data()) for variant in variants]
        assert all(machine.converged for model in models for machine in model.machines_), case
        hinge, *rest = (milliseconds(partial(model.fit, *case.data())) for model in models)
        line(str(case), hinge, *(f"{time / hinge:.1f}×" for time in rest))


def read(_):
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


def memory(_):
    header("Peak memory of a whole process that fits with probabilities", "Data, model", "MB")
    for case in (
        Case("moons", 100_000, 2),
        Case("blobs", 100_000, 31),
        Case("spirals", 100_000, 3, "rbf", 10, 100),
    ):
        code = f"""from benchmarks.common import Case
case = {case!r}
case.ours(probability=True).fit(*case.data())
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])"""
        line(str(case), int(subprocess.check_output([sys.executable, "-c", code])) / 1024)


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (fit, probability, picture, predict, tune, others, read, memory)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--files", nargs="*", default=[], help="tables to add to the fits")
    arguments = parser.parse_args()
    for case in (Case("blobs", 200, 3), Case("blobs", 200, 3, "linear")):
        for model in (*case.peers(), case.ours(probability=True)):
            model.fit(*case.data()).predict(np.zeros((6000, 2)))
        model.predict_grid(np.arange(-50, 50) / 50, np.arange(-50, 50) / 50)
    describe_machine()
    for name in arguments.parts:
        parts[name](arguments.files)
