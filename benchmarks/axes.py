"""How learned planes compare with classifiers that see all the columns, in accuracy and speed.

Each table is a CSV file and its label's name, as in `crabs.csv=species`. Every other column of
numbers is used, and with `--only text` the text and the rows with gaps too. scikit-learn's bundled
tables are among those that the method was tuned on.
"""

import warnings
from argparse import ArgumentParser
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, scale
from sklearn.svm import SVC

from benchmarks.common import describe_machine, header, line, milliseconds
from svmgui import SVM, GapWarning, cross_validate
from svmgui.core.columns import Columns
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.settings import Settings
from svmgui.evaluation.cards import cards
from svmgui.runtime.watch import Watch

warnings.filterwarnings("ignore", "The least populated class|Skipping features")
warnings.filterwarnings("ignore", category=GapWarning)
FEW_CLASSES = 4
BUNDLED = ("iris", "wine", "breast_cancer", "digits")
LONG = 1500  # rows
PREDICTED = 10_000  # rows
LIBSVM_CELLS = 1e6  # on a larger table it is far behind Intel's, and is left out
MARGIN = 2  # points of accuracy


class Table(NamedTuple):
    name: str
    X: np.ndarray | pd.DataFrame
    y: np.ndarray

    @property
    def has_duels(self):
        return len(set(self.y)) > FEW_CLASSES

    @property
    def shuffles(self):
        return 3 if len(self.y) < LONG else 1

    def __str__(self):
        size = f"{len(self.X):,} × {self.X.shape[1]:,}, {len(set(self.y))}"
        return f"{self.name.replace('_', ' ')} ({size})"


def bundled(name):
    return Table(name, *getattr(datasets, f"load_{name}")(return_X_y=True))


def table(argument):
    path, label = argument.rsplit("=", 1)
    frame = pd.read_csv(path)
    return Table(Path(path).stem, frame.drop(columns=label), frame[label])


def numbers_of(table):
    X = table.X[table.y.notna()].dropna()
    y = pd.factorize(table.y[X.index])[0]
    return Table(table.name, X.select_dtypes("number").to_numpy(float), y)


def made_up(rows, width, classes, seed):
    shape = {"n_informative": max(8, classes), "n_classes": classes, "n_clusters_per_class": 1}
    return Table("made up", *datasets.make_classification(rows, width, random_state=seed, **shape))


def svc(**settings):
    return make_pipeline(StandardScaler(), SVC(random_state=0, **settings))


def one_hot_svc(frame):
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    text = OneHotEncoder(handle_unknown="ignore")
    columns = list(frame.select_dtypes("number"))
    return make_pipeline(make_column_transformer((numbers, columns), remainder=text), SVC())


def folds_of(table, shuffles):
    return RepeatedStratifiedKFold(n_splits=5, n_repeats=shuffles, random_state=0).split(*table[1:])


def accuracy(model, table, shuffles):
    """In percent."""
    folds = folds_of(table, shuffles)
    return 100 * cross_val_score(model, *table[1:], cv=folds, error_score="raise").mean()


def log_loss(model, table):
    """Over one shuffle. A class that a fold has not seen costs both contenders the same."""
    _, X, y = table
    chances = np.empty(len(y))
    for rest, held in folds_of(table, 1):
        fitted = clone(model).fit(X[rest], y[rest])
        chances[held] = (fitted.predict_proba(X[held]) * (fitted.classes_ == y[held, None])).sum(1)
    return -np.log(chances.clip(1e-7)).mean()


def compare_one_plane(title, tables):
    header(title, "Table (rows × columns, classes)", "Best pair", "Learned", "`SVC`", "Gap")
    gaps = []
    for each in tables:
        ours = [SVM(axes=axes, probability=False) for axes in ("pair", "learned")]
        pair, learned, peer = (accuracy(model, each, 3) for model in (*ours, svc()))
        gaps.append(learned - peer)
        line(str(each), f"{pair:.1f}", f"{learned:.1f}", f"{peer:.1f}", f"{gaps[-1]:+.1f}")
    summarise(title, gaps)


def compare_duels(title, tables):
    models = {
        "One plane": SVM(axes="learned", probability=False),
        "`SVM()`": SVM(probability=False),
        "`SVC()`": svc(),
        "`SVC(C=10)`": svc(C=10),
        "Forest": RandomForestClassifier(random_state=0),
    }
    header(title, "Table (rows × columns, classes)", *models, "Log loss", "LIBSVM's")
    rows = []

    def show(name, figures):
        line(name, *(f"{each:.1f}" for each in figures[:-2]), *(f"{x:.3f}" for x in figures[-2:]))

    for each in tables:
        losses = [log_loss(model, each) for model in (SVM(), svc(probability=True))]
        rows.append([*(accuracy(model, each, each.shuffles) for model in models.values()), *losses])
        show(str(each), rows[-1])
    if rows:
        show("**Mean**", np.mean(rows, axis=0))
    summarise(f"{title}, against `SVC()`", [row[1] - row[2] for row in rows])


def compare_text(title, tables):
    header(title, "Table (rows × columns, classes)", "`SVM()`", "Pipeline", "Gap")
    gaps = []
    for each in tables:
        models = SVM(probability=False), one_hot_svc(each.X)
        ours, peer = (accuracy(model, each, each.shuffles) for model in models)
        gaps.append(ours - peer)
        line(str(each), f"{ours:.1f}", f"{peer:.1f}", f"{gaps[-1]:+.1f}")
    summarise(title, gaps)


def summarise(title, gaps):
    if gaps:
        print(f"\n{title}: mean {mean(gaps):+.2f}, median {median(gaps):+.2f}", end=", ")
        print(f"worst {min(gaps):+.1f}.")


def try_noise():
    """Each figure is a mean over five tables. The probabilities are those of new rows."""
    columns = "Chance", "Cross-validated", "Highest probability", "LIBSVM's"
    header("Pure noise, in percent", "Rows × columns, classes", *columns)
    for rows, width, classes in (600, 20, 10), (300, 10, 6), (120, 1000, 6), (60, 300, 6):
        figures, y = [], np.arange(rows) % classes
        for seed in range(5):
            X, new = np.split(np.random.default_rng(seed).normal(size=(rows + 500, width)), [rows])
            claims = [
                model.fit(X, y).predict_proba(new).max(axis=1).mean()
                for model in (SVM(), svc(probability=True))
            ]
            figures.append([1 / classes, cross_validate(SVM(), X, y).score, *claims])
        line(f"{rows} × {width:,}, {classes}", *(f"{100 * x:.1f}" for x in np.mean(figures, 0)))


def time_table(table, seed):
    """Print a row, and return the speeds of fitting and of predicting."""
    import sklearnex.svm

    X, new, y, truth = train_test_split(scale(table.X), table.y, test_size=0.15, random_state=seed)
    many = new[np.arange(PREDICTED) % len(new)]
    peers = [home(cache_size=1000) for home in (SVC, sklearnex.svm.SVC)]
    if X.size > LIBSVM_CELLS:
        del peers[0]
    ours = SVM(probability=False)
    *their_fits, fit = (milliseconds(partial(model.fit, X, y)) for model in (*peers, ours))
    theirs, own = (milliseconds(partial(model.predict, many)) for model in (peers[-1], ours))
    speeds = min(their_fits) / fit, theirs / own

    gains = (ours.predict(new) == truth).astype(int) - (peers[0].predict(new) == truth)
    gap, chance = 100 * gains.mean(), 200 * gains.std() / len(gains) ** 0.5
    verdict = f"{gap:+.1f}" + (" **worse**" if gap < -MARGIN - chance else "")
    fits = min(their_fits), fit, f"{speeds[0]:.2g}×", milliseconds(partial(SVM().fit, X, y))
    line(str(Table(table.name, X, y)), *fits, theirs, own, f"{speeds[1]:.3g}×", verdict)
    return speeds


def time_tables(tables, seed):
    """Intel's SVC is the peer in predicting, and in fitting wherever it is the faster."""
    shapes = (353, 10, 2), (2353, 1000, 2), (353, 10, 6), (2353, 30, 8), (2353, 100, 32)
    kinds = defaultdict(list)
    for each in [*tables, *(made_up(*shape, seed=seed) for shape in shapes)]:
        size = f"{LONG:,} rows or more" if 0.85 * len(each.y) >= LONG else "fewer rows"
        kinds[f"{'Duels' if each.has_duels else 'One plane'}, {size}"].append(each)
    fitting = "Peer's fit (ms)", "Fit (ms)", "Speed", "With probabilities (ms)"
    predicting = f"Peer's {PREDICTED:,} rows (ms)", "Predicting (ms)", "Speed"
    speeds, (_, X, y) = {}, made_up(2000, 200, 6, seed)
    SVM().fit(X, y).predict(X)  # loads the machine code
    for kind, own in sorted(kinds.items()):
        header(kind, "Table (rows × columns, classes)", *fitting, *predicting, "Accuracy gap")
        speeds[kind] = [time_table(each, seed) for each in own]
    print(f"\nWorse means by over {MARGIN} points and two standard errors, on the unseen rows.")
    header("Speed", "Kind", "Fit, median", "Worst", "Predicting, median", "Worst")
    for kind, own in speeds.items():
        figures = (pick(job) for job in zip(*own, strict=True) for pick in (median, min))
        line(kind, *(f"{each:.3g}×" for each in figures))


def time_cards():
    import sklearnex.svm

    header("The cards, 2,000 × 50", "Classes", "LIBSVM (ms)", "Intel (ms)", "Cards (ms)", "Cost")
    inputs = Columns.of_numbers(50)
    for classes in 2, 4:
        X, y = datasets.make_classification(
            2000, 50, n_informative=8, n_redundant=8, n_classes=classes, random_state=0
        )
        X = scale(X)

        def make_cards(X=X, y=y):
            return list(cards(dataset_of(X, y, None), inputs, Settings(), Watch()))

        make_cards()
        peers = [
            milliseconds(lambda peer=peer, X=X, y=y: cross_val_score(peer, X, y, cv=5), 2)
            for peer in (SVC(), sklearnex.svm.SVC())
        ]
        ours = milliseconds(make_cards, 2)
        line(str(classes), *peers, ours, f"{ours / min(peers):.1f}×")


def main():
    parser = ArgumentParser(description=__doc__)
    for group in "--tuned", "--unseen":
        parser.add_argument(group, nargs="+", type=table, default=[], metavar="TABLE=LABEL")
    parser.add_argument("--only", choices=["plane", "duels", "noise", "speed", "text"])
    parser.add_argument("--seed", type=int, default=0, help="of the speed cases")
    arguments = parser.parse_args()
    describe_machine()
    if arguments.only == "text":
        compare_text("Text and gaps, tuned on", arguments.tuned)
        compare_text("Text and gaps, not tuned on", arguments.unseen)
        return
    tuned = [*map(bundled, BUNDLED), *map(numbers_of, arguments.tuned)]
    unseen = [*map(numbers_of, arguments.unseen)]
    for title, tables in ("tuned on", tuned), ("not tuned on", unseen):
        if arguments.only in (None, "plane"):
            compare_one_plane(f"One plane, {title}", [t for t in tables if not t.has_duels])
        if arguments.only in (None, "duels"):
            compare_duels(f"Duels, {title}", [t for t in tables if t.has_duels])
    if arguments.only in (None, "noise"):
        try_noise()
    if arguments.only in (None, "speed"):
        time_tables([t for t in tuned + unseen if t.has_duels], arguments.seed)
        time_cards()


if __name__ == "__main__":
    main()
