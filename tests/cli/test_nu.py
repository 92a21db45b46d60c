"""ν and typed kernels on the command line, in recipes and in LIBSVM's export."""

import numpy as np
import pytest
from sklearn.svm import NuSVC

import svmgui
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
def run(run, tmp_path):
    (tmp_path / "d.csv").write_bytes(csv_text(["u", "v", "kind"], [*X.T, Y]).encode())
    return run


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
