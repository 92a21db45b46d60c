"""ν and typed kernels in tuning, hints, the command line, recipes and LIBSVM's export."""

import shlex

import numpy as np
import pytest
from sklearn.svm import NuSVC

import svmgui
from svmgui import SVM, SvmguiError
from svmgui.cli import main
from svmgui.document.document import lettered_document
from svmgui.document.fit import fit_document
from svmgui.document.recipes import as_command, as_python
from svmgui.exports.rows import csv_text
from svmgui.runtime.watch import Watch
from tests.problems import blobs
from tests.shells import paste

X, Y = blobs(80, 2, spread=1.5)
CAUCHY = "1 / (1 + gamma * norm(x - z)^2)"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_bytes(csv_text(["u", "v", "kind"], [*X.T, Y]).encode())

    def command(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return command


def test_a_search_over_nu_scores_each_as_cross_validation_does():
    result = svmgui.tune(SVM(kernel="linear"), X, Y, nu=[0.001, 0.7, 0.95])
    assert np.isnan(result.scores[0, 0])  # the classes overlap too much
    for nu, score in zip([0.7, 0.95], result.scores[1:, 0], strict=True):
        assert score == pytest.approx(
            svmgui.cross_validate(SVM(kernel="linear", nu=nu), X, Y).score
        )
    SVM(kernel="linear").set_params(**result.best).fit(X, Y)


def test_a_grid_has_no_axis_that_does_nothing():
    with pytest.raises(SvmguiError, match="place of C"):
        svmgui.tune(SVM(nu=0.5), X, Y, C=[1, 10])
    assert set(svmgui.tune(SVM(nu=0.5), X, Y, gamma=[1]).best) == {"nu", "gamma"}
    for formula, varied in (("dot(x, z)", {"C"}), ("dot(x, z)^degree", {"C", "degree"})):
        assert set(svmgui.tune(SVM(kernel="formula", formula=formula), X, Y, C=[1]).best) == varied


def test_the_remedy_for_a_large_nu_changes_the_model():
    document = lettered_document(*blobs(80, 2, spread=0.5)).with_settings(nu=0.95)
    fit = fit_document(document, Watch())
    hint = fit.hint(None)
    assert "support vector" in hint.text
    mended = fit_document(document.remedied(hint.remedy), Watch())
    assert len(mended.model.support) < 0.8 * len(fit.model.support)


def test_train_reports_the_bounds_and_writes_a_nu_model_for_libsvm(run, tmp_path):
    report = run("train d.csv --nu 0.7 --no-standardize --tol 1e-6 -o m.model").out
    peer = NuSVC(nu=0.7, gamma=0.5, tol=1e-8).fit(X, Y)
    assert f"<= 0.7 <= support vectors {len(peer.support_) / len(X):.1%}" in report
    C = float(report.partition("as with C = ")[2].split()[0])
    assert pytest.approx(np.abs(peer.dual_coef_).max(), rel=1e-3) == C
    assert "svm_type nu_svc" in (tmp_path / "m.model").read_text()


def test_the_flags_of_nu_and_of_a_formula(run):
    assert "only one of them" in run("train d.csv --nu 0.5 -C 3", 1).err
    assert "Best: --nu 0." in run("tune d.csv --nu 0.6 0.8 --gamma 1").out
    assert "not positive definite" in run("train d.csv --formula 'norm(x - z)'").out
    assert "not positive" not in run(f"train d.csv --kernel formula --formula '{CAUCHY}'").out
    assert "'nrm' (character 2)" in run("train d.csv --formula -nrm(x)", 1).err


def test_copied_code_trains_the_same_model(tmp_path):
    document = lettered_document(X, Y).with_settings(kernel="formula", formula=CAUCHY, nu=0.6, C=3)
    shown = fit_document(document, Watch()).model.values(X)[0]
    names = {}
    exec(as_python(document, None), names)
    paste(as_command(document, None, "shell"), tmp_path, "shell", "")
    for svm in (names["svm"], svmgui.load_model(tmp_path / "model.json")):
        assert svm.decision_function(X) == pytest.approx(shown, abs=1e-6)
