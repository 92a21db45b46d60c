"""Whatever gives a result from a fit that did not converge says so."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel
from sklearn.datasets import make_moons

from svmgui import SVM, ConvergenceWarning, cross_validate, load_model, tune
from svmgui.cli import main
from svmgui.core.fitting import training
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.settings import Settings
from svmgui.core.solvers.hinge import fit_hinge
from svmgui.features.compare.numbers import contend, shared_folds, validated
from svmgui.runtime.watch import Watch

X, y = make_moons(100, noise=0.5, random_state=0)


def give_up(monkeypatch):
    """A fit that really fails spends its whole budget, which takes too long for every test."""

    def unfinished(*given):
        machines = fit_hinge(*given)
        return machines._replace(converged=np.zeros_like(machines.converged))

    monkeypatch.setattr(training, "fit_hinge", unfinished)


@pytest.mark.parametrize(
    "line",
    [
        "export m.json -o m.py",
        "export m.json -o again.json",
        "predict m.json moons",
        "plot m.json -o m.svg",
        "plot moons -o m.svg",
        "report moons -o m.pdf",
        "evaluate moons",
        "tune moons -C 1 10 --gamma 1",
    ],
)
def test_a_command_says_so(qapp, tmp_path, monkeypatch, capsys, line):
    def says_so():
        assert main(["train", "moons", "-o", "m.json"]) == 0
        capsys.readouterr()
        assert main(line.split()) == 0
        return "did not converge" in "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    assert not says_so()
    give_up(monkeypatch)
    assert says_so()


def test_python_warns_at_the_caller_s_line(tmp_path, monkeypatch):
    give_up(monkeypatch)
    for call in (
        lambda: SVM().fit(X, y).save(tmp_path / "m.json"),
        lambda: load_model(tmp_path / "m.json"),
        lambda: cross_validate(SVM(), X, y),
        lambda: tune(SVM(), X, y, C=[10], gamma=[1]),
    ):
        with pytest.warns(ConvergenceWarning, match="did not converge") as caught:
            call()
        assert [each.filename for each in caught] == [__file__]


def test_a_search_counts_the_cells_that_really_fail():
    svm = SVM(kernel="poly", standardize=False)
    with pytest.warns(ConvergenceWarning, match="in 1 cell"):
        found = tune(svm, (X + 3) * 100, y, C=[10], degree=[1, 6], folds=2)
    assert found.converged.tolist() == [[True, False]]


def test_a_comparison_says_so_if_only_a_fold_fails(monkeypatch):
    data = dataset_of(X, y)
    contender = contend(data, Settings(), "C", 1.0, Watch())
    folded = shared_folds(data, Settings(), Watch())
    assert "did not converge" not in validated(contender, folded, Watch()).summary()
    give_up(monkeypatch)
    assert "did not converge" in validated(contender, folded, Watch()).summary()


@pytest.mark.parametrize("tab", ["Evaluate", "Tune"])
def test_a_tab_says_so(user, monkeypatch, tab):
    give_up(monkeypatch)
    user.workspace.edit(lambda document: document.with_settings(C=3))  # or old folds might serve
    panel = user.tab(tab)
    user.wait()
    assert any("did not converge" in each.text() for each in panel.findChildren(QLabel))
