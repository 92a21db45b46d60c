"""What a plane loses against `SVC` on all the columns, and how long the chooser's cards take.

Each table is a CSV file and its label's name, as in `crabs.csv=species`. Every other column of
numbers is used. scikit-learn's bundled tables are among those that the method was tuned on.
"""

import warnings
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean, median

import pandas as pd
from sklearn import datasets
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.common import describe_machine, header, line, milliseconds
from svmgui import SVM
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.settings import Settings
from svmgui.evaluation.cards import cards
from svmgui.runtime.watch import Watch

warnings.filterwarnings("ignore", "The least populated class")
FEW_CLASSES = 4
BUNDLED = ("iris", "wine", "breast_cancer", "digits")


def bundled(name):
    return name.replace("_", " "), *getattr(datasets, f"load_{name}")(return_X_y=True)


def table(argument):
    path, label = argument.rsplit("=", 1)
    frame = pd.read_csv(path).dropna()
    X = frame.drop(columns=label).select_dtypes("number").to_numpy(float)
    return Path(path).stem, X, pd.factorize(frame[label])[0]


def accuracy(model, X, y):
    """In percent, over three shuffles of five folds."""
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    return 100 * cross_val_score(model, X, y, cv=folds, error_score="raise").mean()


def compare(title, tables):
    """Prints a table, and returns how far the learned axes are ahead on each row."""
    header(title, "Table (rows × columns, classes)", "Best pair", "Learned", "`SVC`", "Gap")
    gaps = []
    for name, X, y in tables:
        pair, learned = (
            accuracy(SVM(axes=axes, probability=False), X, y) for axes in ("pair", "learned")
        )
        peer = accuracy(make_pipeline(StandardScaler(), SVC()), X, y)
        gaps.append(learned - peer)
        size = f"{name} ({len(X):,} × {X.shape[1]}, {len(set(y))})"
        line(size, f"{pair:.1f}", f"{learned:.1f}", f"{peer:.1f}", f"{gaps[-1]:+.1f}")
    summarise(title, gaps)
    return gaps


def summarise(title, gaps):
    if gaps:
        print(f"\n{title}: mean {mean(gaps):+.2f}, median {median(gaps):+.2f}", end=", ")
        print(f"worst {min(gaps):+.1f}.")


def time_cards():
    import sklearnex.svm

    header("Six cards, 2,000 × 50", "Classes", "LIBSVM (ms)", "Intel (ms)", "Cards (ms)", "Cost")
    names = tuple(f"x{column}" for column in range(50))
    for classes in 2, 4:
        X, y = datasets.make_classification(
            2000, 50, n_informative=8, n_redundant=8, n_classes=classes, random_state=0
        )
        X = StandardScaler().fit_transform(X)

        def make_cards(X=X, y=y):
            return list(cards(dataset_of(X, y, None), names, Settings(), Watch()))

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
    parser.add_argument("--only", choices=["accuracy", "speed"])
    arguments = parser.parse_args()
    describe_machine()
    if arguments.only != "speed":
        tuned, unseen = [*map(bundled, BUNDLED), *arguments.tuned], arguments.unseen
        many = [(name, X, y) for name, X, y in tuned + unseen if len(set(y)) > FEW_CLASSES]
        gaps = []
        for title, tables in ("Tuned on", tuned), ("Not tuned on", unseen):
            few = [(name, X, y) for name, X, y in tables if len(set(y)) <= FEW_CLASSES]
            gaps += compare(title, few)
        summarise("Both", gaps)
        compare("More classes", many)
    if arguments.only != "accuracy":
        time_cards()


if __name__ == "__main__":
    main()
