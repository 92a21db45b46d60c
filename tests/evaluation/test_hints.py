"""The hints that a fit gives, and their remedies."""

import numpy as np
import pytest

from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.document.document import lettered_document
from svmgui.document.fit import fit_document
from svmgui.evaluation.hints import hint_for
from svmgui.evaluation.validation import cross_validate
from svmgui.runtime.watch import Watch
from tests.problems import blobs, rare_class

RARE = np.vstack([blobs(100, 1)[0], blobs(100, 1)[0][:6] / 9 + 1]), np.repeat([0, 1], [100, 6])


@pytest.mark.parametrize(
    ("problem", "chosen", "words"),
    [
        (RARE, {"C": 0.1}, "No point is predicted as 1"),
        (rare_class(2000, 2.2), {}, "points of 1 are missed"),
        (blobs(90, 3, 11, 0.3), {"C": 0.01}, "Nearly every point"),
        (blobs(120, 2), {"gamma": 30, "C": 1000}, "far better"),
        (
            (blobs(90, 3, 11, 0.3)[0] * (1000, 1), blobs(90, 3, 11)[1]),
            {"standardize": False},
            "times as far",
        ),
        (blobs(60, 2), {"kernel": "poly", "degree": 8, "gamma": 4000}, "did not converge"),
    ],
)
def test_a_hint_names_the_fault_and_its_remedy_ends_it(problem, chosen, words):
    assert words in hint_of(*problem, **chosen).text
    for _ in range(9):
        if not ((found := hint_of(*problem, **chosen)) and words in found.text):
            return
        chosen = chosen | found.remedy.changes
    pytest.fail("the remedy does not help")


def hint_of(X, y, **chosen):
    data, settings = dataset_of(X, y), Settings(**chosen)
    model = train(data, settings)
    return hint_for(model, data, model.predict(data.X), cross_validate(data, settings).score)


def test_a_sound_model_gets_no_hint():
    assert hint_of(*blobs(150, 3, 11, 0.5)) is None


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("slips", [{7: (1e6, 1e6)}, {40: (0, 9999)}, {3: (-999, 0), 9: (0, 999)}])
def test_far_points_are_named(slips, standardize):
    X, y = blobs(150, 3, 11, 0.5)
    X[list(slips)] = list(slips.values())
    hint = hint_of(X, y, standardize=standardize)
    assert "({:g}, {:g})".format(*slips[min(slips)]) in hint.text
    assert hint.remedy.dropped == tuple(slips)


def test_long_tails_and_a_far_class_are_no_slips():
    random = np.random.default_rng(0)
    X, y = random.lognormal(0, 1.5, (400, 2)), np.arange(400) % 2
    assert "far from" not in str(hint_of(X, y))
    X[:3], y[:3] = 1e5 + X[:3], 2
    assert "far from" not in str(hint_of(X, y))


def test_the_scaling_that_a_deleted_point_left_behind_is_noticed():
    hint = hint_of(*blobs(150, 3, 11, 0.5), standardize=((29, 0), (540, 1)))
    assert hint.remedy.changes == {"standardize": True}


def test_the_remedy_for_a_large_nu_changes_the_model():
    document = lettered_document(*blobs(80, 2, spread=0.5)).with_settings(nu=0.95)
    fit = fit_document(document, Watch())
    hint = fit.hint(None)
    assert "support vector" in hint.text
    mended = fit_document(document.remedied(hint.remedy), Watch())
    assert len(mended.model.support) < 0.8 * len(fit.model.support)
