"""A model whose +1 class is not the one that sorts last, as the window can save it."""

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
