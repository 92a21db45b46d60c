import numpy as np

from svmgui.document.document import lettered_document
from svmgui.document.rows import (
    as_unlabelled,
    with_table_to_classify,
    with_unknown_class,
    without_unlabelled,
)
from tests.problems import blobs


def test_clearing_takes_another_table_first_and_a_far_row_does_not_widen_the_view():
    own = with_unknown_class(lettered_document(*blobs(30, 3)), 2)
    far = as_unlabelled(lettered_document(np.array([[1e6, 0.0]]), np.zeros(1, int)), np.arange(1))
    both = with_table_to_classify(own, far, "more.csv")
    assert np.array_equal(both.all_places, own.all_places)
    assert np.array_equal(without_unlabelled(both).unlabelled.features, own.unlabelled.features)
    assert without_unlabelled(own).unlabelled is None
