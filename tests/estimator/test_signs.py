"""A model whose +1 class is not the one that sorts last, as the window can save it."""

import json
import pickle

import numpy as np
import pytest
from sklearn.metrics import get_scorer

from svmgui import SVM, load_model

X = np.array([[3.0, 3.0], [4.0, 3.0], [5.0, 4.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]])
Y = np.array(["A", "A", "A", "B", "B", "B"])


@pytest.fixture
def swapped(tmp_path):
    path = tmp_path / "model.json"
    SVM(kernel="linear").fit(X, np.where(Y == "A", "Z", Y)).save(path)
    path.write_text(path.read_text("utf-8").replace('"Z"', '"A"'), "utf-8")
    return load_model(path)


def test_all_that_goes_by_class_is_in_sorted_order(swapped):
    for svm in (swapped, pickle.loads(pickle.dumps(swapped))):
        assert svm.classes_.tolist() == ["A", "B"]
        assert svm.predict(X).tolist() == Y.tolist()
        assert ((svm.decision_function(X) > 0) == (Y == "B")).all()
        for table in (svm.predict_proba(X), svm.vote_counts(X)):
            assert svm.classes_[table.argmax(axis=1)].tolist() == Y.tolist()
        assert svm.predict_grid([0, 5], [2]).tolist() == [[1, 0]]
        assert get_scorer("roc_auc")(svm, X, Y) == 1


def test_the_machine_keeps_its_signs(swapped):
    assert swapped.machines_[0].positive == "A"
    assert ((swapped.machine_values(X)[:, 0] > 0) == (Y == "A")).all()
    assert np.allclose(X @ swapped.coef_.T + swapped.intercept_, swapped.machine_values(X))


def test_a_version_1_model_keeps_numbers_as_text_in_their_numerical_order(tmp_path):
    labels, path = np.where(Y == "A", "9", "10"), tmp_path / "model.json"
    svm = SVM(kernel="linear").fit(X, labels.astype(int))
    svm.save(path)
    fields = json.loads(path.read_text("utf-8")) | {"version": 1, "classes": ["9", "10"]}
    fields["machines"][0]["classes"] = ["10", "9"]
    path.write_text(json.dumps(fields), "utf-8")
    for old in (load_model(path), pickle.loads(pickle.dumps(load_model(path)))):
        assert old.classes_.tolist() == ["9", "10"]
        assert old.predict(X).tolist() == labels.tolist()
        assert (old.predict_proba(X) == svm.predict_proba(X)).all()
        assert (old.decision_function(X) == svm.decision_function(X)).all()
