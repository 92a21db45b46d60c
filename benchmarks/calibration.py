"""The calibration table: mean KL divergence from the true posterior, beside three peers.

python -m benchmarks.calibration [draws]
"""

import sys
import warnings
from itertools import product
from statistics import geometric_mean

import numpy as np
from scipy.special import log_softmax, logsumexp, rel_entr
from scipy.stats import multivariate_normal, multivariate_t
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC

import svmgui
from benchmarks.common import header, line

# The priors were chosen on "mixtures", "blobs" and "stripes", and are judged on these.
HELD_OUT = ("heavy tails", "arcs", "nested", "scattered")
SIZES = [(2, 3), (2, 5), (2, 20), (2, 200), (3, 3), (3, 10), (4, 5), (4, 30), (6, 10), (6, 100)]
SETTINGS = [(10, 0.5), (0.03, 0.5), (1, 0.05), (1000, 0.5), (10, 5)]


def components(family, classes, random):
    """For each class, the equally likely parts of its density."""

    def ellipse(low, high):
        turn = np.linalg.qr(random.normal(size=(2, 2)))[0]
        return turn @ np.diag(random.uniform(low, high, 2) ** 2) @ turn.T

    def centre(spread):
        return random.normal(0, spread, 2)

    def parts(k):
        match family:
            case "mixtures":
                return [multivariate_normal(centre(1.5), ellipse(0.4, 0.9)) for _ in range(2)]
            case "blobs":
                return [multivariate_normal(centre(1.3), ellipse(0.4, 1.1))]
            case "stripes":
                return [multivariate_normal([k * random.uniform(0.9, 1.1), 0], [0.12, 1.5])]
            case "heavy tails":
                return [multivariate_t(centre(1.5), ellipse(0.4, 0.9), df=4)]
            case "arcs":
                angles = np.linspace(0, np.pi, 7) * (1 - 2 * (k % 2))
                return [
                    multivariate_normal([k + np.cos(a), np.sin(a) + 0.5 * (k % 2)], 0.1)
                    for a in angles
                ]
            case "nested":
                angles = np.linspace(0, 2 * np.pi, 6 * k + 2)[1:]
                return [multivariate_normal([k * np.cos(a), k * np.sin(a)], 0.11) for a in angles]
            case _:
                return [multivariate_normal(centre(1.5), 0.2) for _ in range(5)]

    return [parts(k) for k in range(classes)]


def draw(family, classes, size, seed):
    """Standardised training points and labels; test points and their true posteriors."""
    random = np.random.default_rng([seed, classes, size, len(family)])
    truth = components(family, classes, random)

    def sample(count):
        return np.vstack(
            [
                np.reshape(part.rvs(share, random_state=random), (-1, 2))
                for parts in truth
                for part, share in zip(
                    parts, random.multinomial(count, [1 / len(parts)] * len(parts)), strict=True
                )
                if share
            ]
        )

    X, test = sample(size), sample(600 // classes)
    density = [
        logsumexp([part.logpdf(test) for part in parts], axis=0, b=1 / len(parts))
        for parts in truth
    ]
    mean, scale, order = X.mean(axis=0), X.std(axis=0), random.permutation(len(X))
    labels = np.repeat(np.arange(classes), size)
    return (
        (X[order] - mean) / scale,
        labels[order],
        (test - mean) / scale,
        np.exp(log_softmax(density, axis=0)).T,
    )


def divergence(truth, stated):
    return rel_entr(truth, np.maximum(stated, 1e-12)).sum(axis=1).mean()


def peers(size, C, gamma):
    methods = ("sigmoid", "temperature")
    calibrated = [
        CalibratedClassifierCV(SVC(C=C, gamma=gamma), method=m, cv=min(5, size), ensemble=False)
        for m in methods
    ]
    return [SVC(C=C, gamma=gamma, probability=True, random_state=0), *calibrated]


def main(draws):
    warnings.simplefilter("ignore")
    strategies = ("vote", "ovr", "weston-watkins")
    rows = {}
    for family, (classes, size) in product(HELD_OUT, SIZES):
        problems = [draw(family, classes, size, seed) for seed in range(draws)]
        for C, gamma in SETTINGS:
            ours = [svmgui.SVM(C=C, gamma=gamma, strategy=s, standardize=False) for s in strategies]
            rows[family, f"{classes} × {size}", f"C {C:g}, γ {gamma:g}"] = np.array(
                [
                    np.mean(
                        [
                            divergence(truth, model.fit(X, y).predict_proba(test))
                            for X, y, test, truth in problems
                        ]
                    )
                    for model in (*peers(size, C, gamma), *ours)
                ]
            )

    def ratios(keys):
        return [
            geometric_mean(rows[key][k] / rows[key][:3].min() for key in keys) for k in (3, 4, 5)
        ]

    columns = (
        "LIBSVM",
        "Sigmoid",
        "Temperature",
        "svmgui",
        "vote ÷ best",
        "ovr ÷ best",
        "W–W ÷ best",
    )
    header(
        f"Mean KL divergence: geometric means over {len(rows)} rows of {draws} draws",
        "Rows",
        *columns,
    )
    groups = {"all": list(rows)}
    for axis in range(3):
        groups |= {
            name: [key for key in rows if key[axis] == name]
            for name in dict.fromkeys(key[axis] for key in rows)
        }
    for key in sorted(rows, key=lambda key: -ratios([key])[0])[:3]:
        groups["worst: " + ", ".join(key)] = [key]
    for name, keys in groups.items():
        means = [geometric_mean(rows[key][k] for key in keys) for k in range(4)]
        line(
            name, *(f"{value:.3f}" for value in means), *(f"{value:.2f}" for value in ratios(keys))
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 8)
