"""A setting that is given either takes effect, or is named as having none."""

import pickle
import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from svmgui import SVM, tune
from svmgui.core.settings import DEFAULTS, SETTINGS
from svmgui.document.document import lettered_document
from svmgui.document.recipes import as_python
from tests.problems import blobs

X, y = blobs(60, 3, seed=2)
OTHER = {
    "C": 0.05,
    "gamma": 2.0,
    "degree": 2,
    "coef0": 0.3,
    "formula": "(dot(x, z) + 2)^2",
    "class_weight": {0: 0.5},
    "standardize": False,
}


def values(svm):
    return svm.set_params(probability=False).fit(X, y).machine_values(X)


@pytest.mark.parametrize("formula", ["dot(x, z)", DEFAULTS.formula])
def test_a_formula_implies_its_kernel_unless_another_is_named(formula):
    typed = values(SVM(kernel="formula", formula=formula))
    svm = SVM(formula=formula)
    for each in (svm, pickle.loads(pickle.dumps(clone(svm))), SVM().set_params(formula=formula)):
        assert (values(each) == typed).all()
    named = SVM(kernel="rbf", formula=formula)
    assert SVM().kernel == clone(named).kernel == eval(repr(named)).kernel == "rbf"


def test_a_search_over_formulas_tries_them():
    search = GridSearchCV(SVM(probability=False), {"formula": ["0 * dot(x, z)", "dot(x, z)"]})
    assert search.fit(X, y).best_params_ == {"formula": "dot(x, z)"}


@pytest.mark.parametrize(
    "base",
    [
        {"kernel": "linear"},
        {"kernel": "poly"},
        {"kernel": "rbf", "nu": 0.5},
        {"kernel": "sigmoid"},
        {"kernel": "formula"},
        {"kernel": "rbf", "gamma": 30.0, "C": np.inf},
    ],
    ids=str,
)
def test_a_setting_changes_the_model_or_is_warned_of(base):
    usual = values(SVM(**base))
    for name in OTHER.keys() - base.keys():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            changed = values(SVM(**base, **{name: OTHER[name]}))
        is_named = any(str(each.message).startswith(f"{name} has no effect") for each in caught)
        assert is_named == np.allclose(changed, usual, atol=0.01), name


def test_a_tie_rule_and_a_tuned_gamma_may_be_idle_too():
    with pytest.warns(UserWarning, match="tie_break has no effect with strategy='ovr'"):
        SVM(strategy="ovr", tie_break="score").fit(X, y)
    with pytest.warns(UserWarning, match="gamma has no effect with kernel='linear'"):
        tune(SVM(kernel="linear"), X, y, C=[1], gamma=[1, 2])


def test_copied_code_leaves_idle_settings_out():
    document = lettered_document(X, y).with_settings(
        kernel="linear", **OTHER | {"class_weight": None}
    )
    code = as_python(document, None)
    assert {name for name in SETTINGS if f" {name}=" in code} == {
        "kernel",
        "C",
        "strategy",
        "standardize",
    }
