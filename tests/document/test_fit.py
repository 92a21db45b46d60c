import numpy as np

from svmgui.document.document import lettered_document
from svmgui.document.fit import fit_document
from svmgui.runtime.watch import Watch
from tests.problems import blobs


def test_undoing_a_remedy_that_rescaled_brings_the_same_model_back():
    X, y = blobs(300, 2)
    X[0] = 1e6
    document = lettered_document(X, y).with_settings(standardize=True)
    first = fit_document(document, Watch())
    remedied = fit_document(document.remedied(first.hint(None).remedy), Watch(), first)
    again = fit_document(document, Watch(), remedied)
    assert np.array_equal(again.model.values(X), first.model.values(X))
