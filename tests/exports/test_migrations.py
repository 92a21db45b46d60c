"""What users have stored, pickled estimators included, opens as it did."""

import json
import pickle
import pickletools
from pathlib import Path

import numpy as np
import pytest

from svmgui import SVM, load_model
from svmgui.document.project import parse_project
from tests.problems import blobs

STORED = Path(__file__).parents[1] / "stored"
ANSWERS = json.loads((STORED / "estimators_v1_predictions.json").read_bytes())


@pytest.mark.parametrize("name", ANSWERS["estimators"])
def test_the_first_release_s_pickles_answer_as_they_did(name):
    svm = pickle.loads((STORED / "estimators_v1.pickle").read_bytes())[name]
    expected, points = ANSWERS["estimators"][name], ANSWERS["points"]
    for found in svm, pickle.loads(pickle.dumps(svm)):
        assert repr(found) == expected["repr"]
        assert found.predict(points).tolist() == expected["predict"]
        for method in expected.keys() - {"repr", "predict"}:
            answer = getattr(found, method)(points)
            np.testing.assert_allclose(answer, expected[method], rtol=0, atol=1e-11)


def test_an_unfitted_one_of_the_first_release_can_be_fitted():
    svm = pickle.loads((STORED / "estimators_v1.pickle").read_bytes())["unfitted"]
    X, y = blobs(60, 3)
    assert (svm.fit(X, y).predict_proba(X) == SVM(C=3).fit(X, y).predict_proba(X)).all()


@pytest.mark.parametrize("dtype", [np.int8, np.uint64, np.float32, bool, str, object])
def test_a_pickle_names_no_class_but_the_estimator_and_keeps_everything(dtype):
    X, y = blobs(60, 2)
    svm = SVM(gamma=2).fit(X, y.astype(dtype)).set_params(gamma=3)
    data = pickle.dumps(svm, protocol=2)
    named = [name for code, name, _ in pickletools.genops(data) if code.name == "GLOBAL"]
    assert named == ["svmgui.estimator SVM"]
    loaded = pickle.loads(data)
    assert (loaded.gamma, loaded.classes_.dtype) == (3, svm.classes_.dtype)
    assert (loaded.predict(X) == svm.predict(X)).all()
    assert (loaded.predict_proba(X) == svm.predict_proba(X)).all()


def test_version_2_opens_whole_and_answers_as_it_did():
    expected = json.loads((STORED / "model_v2_predictions.json").read_bytes())
    project = parse_project((STORED / "project_v2.svmgui").read_bytes())
    document = project.document
    assert (document.feature_names, document.inputs.log) == (("a", "b", "mass"), (2,))
    assert (document.row_title(0), len(document.unlabelled), document.test.sum()) == ("r0", 1, 4)
    assert (document.settings.nu, document.settings.min_recall) == (0.4, ("yes", 0.9))
    assert (project.look.hulls, project.look.line.revealed) == (True, True)

    svm, rows = load_model(STORED / "model_v2.json"), expected["rows"]
    assert svm.predict(rows).tolist() == expected["predict"]
    for method in "project", "decision_function", "predict_proba":
        np.testing.assert_allclose(getattr(svm, method)(rows), expected[method], rtol=0, atol=1e-11)


def test_a_version_2_lesson_opens_with_a_plane_in_its_further_points():
    fields = json.loads((STORED / "project_v2.svmgui").read_bytes())
    step = {name: fields[name] for name in ("positive", "settings", "look", "box")} | {"points": 1}
    lesson = {"notes": "", "place": 0, "steps": [step], "points": [fields]}
    project = parse_project(json.dumps(fields | {"lesson": lesson}).encode())
    document = project.lesson.steps[0].screen.document
    assert document.inputs == project.document.inputs
    assert np.array_equal(document.features, project.document.features)


@pytest.mark.filterwarnings("ignore::svmgui.GapWarning")
def test_version_3_opens_whole_and_answers_as_it_did():
    document = parse_project((STORED / "project_v3.svmgui").read_bytes()).document
    assert document.feature_names == ("age", "colour", "dose", "smokes", "town")
    assert (document.inputs.text[3], document.left_out) == (("False", "True"), {"id": "an ID"})
    assert document.has_gaps
    np.testing.assert_allclose(document.plane.apply(document.rows), document.X, atol=1e-11)

    expected = json.loads((STORED / "model_v3_predictions.json").read_bytes())
    svm, rows = load_model(STORED / "model_v3.json"), expected["rows"]
    assert (svm.axes, svm.predict(rows).tolist()) == ("duels", expected["predict"])
    for method in "machine_values", "predict_proba":
        np.testing.assert_allclose(getattr(svm, method)(rows), expected[method], rtol=0, atol=1e-11)
