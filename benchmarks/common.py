"""Data, peers, the clock and the tables that the benchmarks share."""

import os
import platform
import time
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

import svmgui
from svmgui.document.samples import generate

warnings.simplefilter("ignore", FutureWarning)  # SVC(probability=True) is deprecated
NOISE = {"blobs": 0.9, "moons": 0.45, "rings": 0.35, "spirals": 0.2, "checkerboard": 0.12}
AWKWARD = ("overlapping", "noisy", "heavy-tailed", "integers")


class Case(NamedTuple):
    shape: str  # a pattern, or a file
    points: int
    classes: int
    kernel: str = "rbf"
    C: float = 10
    gamma: float = 0.5
    seed: int = 0

    def data(self):
        """Standardised here, so that all three solve the very same problem."""
        if self.shape in NOISE or self.shape in AWKWARD:
            X, y = _made_up(self.shape, self.points, self.classes, self.seed)
        else:
            points = svmgui.read_points(self.shape)
            X, y = points.X, np.unique(points.labels, return_inverse=True)[1]
        return (X - X.mean(axis=0)) / X.std(axis=0), y

    @property
    def settings(self):
        if self.kernel == "linear":
            return {"kernel": "linear", "C": self.C}
        coef0 = -1.0 if self.kernel == "sigmoid" else 1.0
        return {"kernel": self.kernel, "C": self.C, "gamma": self.gamma, "coef0": coef0}

    def ours(self, **more):
        return svmgui.SVM(**{"standardize": False, "probability": False} | self.settings | more)

    def peers(self, **more):
        import sklearn.svm
        import sklearnex.svm

        return [
            home.SVC(cache_size=1000, **self.settings, **more)
            for home in (sklearn.svm, sklearnex.svm)
        ]

    def __str__(self):
        size = f"{self.points:,} × {self.classes}"
        gamma = "" if self.kernel == "linear" else f", γ {self.gamma:.3g}"
        return f"{Path(self.shape).name} {size}, {self.kernel}, C {self.C:.3g}{gamma}"


def _made_up(shape, points, classes, seed):
    random = np.random.default_rng(seed)
    crowding = min(1, (3 / classes) ** 0.55)
    match shape:
        case "overlapping":
            X, y = generate("moons", points, classes, 0.7 * crowding, seed)
        case "noisy":  # 15% of the labels are drawn afresh
            X, y = generate("checkerboard", points, classes, 0.05, seed)
            y = np.where(random.random(points) < 0.15, random.integers(classes, size=points), y)
        case "heavy-tailed":
            X, y = generate("blobs", points, classes, 0, seed)
            X += random.standard_t(2.5, X.shape)
        case "integers":
            X, y = generate("blobs", points, classes, 1.3, seed)
            X = np.round(3 * X)
        case _:
            X, y = generate(shape, points, classes, NOISE[shape] * crowding, seed)
    order = random.permutation(points)
    return X[order], y[order]


def file_case(path):
    labels = svmgui.read_points(path).labels
    return Case(str(path), len(labels), len(set(labels.tolist())))


def milliseconds(work, patience=0.2):
    """The best of as many runs as fit the patience; a slow job runs once. Nothing is reused."""
    time.sleep(0.02)  # let the last contender's idle threads stop spinning
    times = []
    while sum(times) < patience and len(times) < 200:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def header(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|---|{'---:|' * (len(columns) - 1)}")


def line(*cells):
    texts = (cell if isinstance(cell, str) else figure(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def describe_machine():
    from threadpoolctl import threadpool_info

    cpu = Path("/proc/cpuinfo")
    names = (
        [row for row in cpu.read_text().splitlines() if "model name" in row] if cpu.exists() else []
    )
    name = names[0].split(": ")[1] if names else platform.processor()
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    packages = ("numpy", "numba", "scikit-learn", "scikit-learn-intelex")
    print(f"{name}, {os.cpu_count()} cores, BLAS kernel {', '.join(kernels)},")
    print(f"Python {platform.python_version()}", end=", ")
    print(", ".join(f"{package} {version(package)}" for package in packages) + ".")
