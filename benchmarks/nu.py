"""Fits under ν, against the faster of scikit-learn's and Intel's NuSVC.

python -m benchmarks.nu [--seed N]
"""

import argparse
from functools import partial
from itertools import combinations
from statistics import median

import numpy as np
import sklearn.svm
import sklearnex.svm

from benchmarks.answers import check_hinge, kernel_sums
from benchmarks.common import Case, describe_machine, header, line, milliseconds

CASES = (  # each with its ν
    (Case("moons", 300, 2, gamma=2), 0.4),
    (Case("blobs", 300, 2, "linear"), 0.5),
    (Case("blobs", 300, 4), 0.4),
    (Case("rings", 600, 3, "poly"), 0.6),
    (Case("blobs", 930, 31), 0.5),
    (Case("spirals", 1000, 2, gamma=8), 0.2),
    (Case("blobs", 1000, 3, "sigmoid", gamma=0.2), 0.6),
    (Case("moons", 2000, 2, "poly"), 0.5),
    (Case("checkerboard", 2000, 4, gamma=10), 0.3),
    (Case("blobs", 3000, 10, "linear"), 0.5),
    (Case("overlapping", 5000, 2, gamma=2), 0.7),
    (Case("moons", 5000, 2, gamma=100), 0.4),
    (Case("blobs", 6200, 31), 0.4),
    (Case("rings", 10_000, 3, gamma=2), 0.5),
    (Case("blobs", 20_000, 2, "linear"), 0.3),
    (Case("moons", 20_000, 2, gamma=2), 0.4),
    (Case("blobs", 10_000, 10), 0.8),
)


def objective(case, vectors, coef):
    """What ν minimises, with the alphas brought to a sum of 1."""
    shares = coef / np.abs(coef).sum()
    return shares @ kernel_sums(case, vectors, vectors, shares)


def check(case, nu, X, y, ours, theirs):
    """Each machine is the optimum for the C at which its share is ν, and as good as the peer's."""
    found = reached = 0.0
    for machine, (a, b) in zip(ours.machines_, combinations(range(case.classes), 2), strict=True):
        C = np.abs(machine.coef).sum() / (nu * np.isin(y, (a, b)).sum())
        largest = np.abs(machine.coef).max()
        assert largest <= C * (1 + 1e-9), case
        check_hinge(case._replace(C=largest if largest > C * (1 - 1e-9) else C), X, y, machine)
        support, table = theirs.support_, theirs.dual_coef_
        of_a, of_b = y[support] == a, y[support] == b
        vectors = X[np.append(support[of_a], support[of_b])]
        reached += objective(case, vectors, np.append(table[b - 1, of_a], table[a, of_b]))
        found += objective(case, machine.support_vectors, machine.coef)
    assert case.kernel == "sigmoid" or found <= reached * (1 + 1e-4), (case, found, reached)


def race(case, nu):
    """Return the faster peer's time and ours."""
    X, y = case.data()
    settings = {name: value for name, value in case.settings.items() if name != "C"}
    homes = sklearnex.svm, sklearn.svm
    peers = [home.NuSVC(nu=nu, cache_size=1000, **settings) for home in homes]
    ours = case.ours(nu=nu).fit(X, y)  # so that no compiling is timed
    *theirs, own = (milliseconds(partial(model.fit, X, y)) for model in (*peers, ours))
    check(case, nu, X, y, ours, peers[-1])
    return min(theirs), own


def main(seed):
    header("ν", "Case", "The faster peer (ms)", "svmgui (ms)", "Ratio")
    ratios = []
    for case, nu in CASES:
        theirs, own = race(case._replace(seed=seed), nu)
        ratios.append(theirs / own)
        line(str(case).replace(f"C {case.C}", f"ν {nu}"), theirs, own, f"{ratios[-1]:.1f}×")
    print(f"\nThe median is {median(ratios):.1f}×, and the least is {min(ratios):.1f}×.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    describe_machine()
    main(parser.parse_args().seed)
