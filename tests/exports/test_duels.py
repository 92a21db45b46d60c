"""A model with a plane for each duel, in its own file and in each export's real runtime."""

import json
import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import onnx
import pytest

from svmgui import SVM, SvmguiError, load_model
from svmgui.core.kernels import KERNELS
from svmgui.exports.formats import export_model
from svmgui.exports.model_file import model_text, parse_model
from tests.exports.test_exports import check_export, run_node, run_onnx, run_python
from tests.exports.test_model_file import edited

RUNTIMES = [".py", ".mjs", ".onnx"]
RULES = [{}, {"tie_break": "score"}, {"strategy": "eliminate"}, {"strategy": "dag"}]


def table(classes=5, each=12):
    """Classes that overlap, in columns of unlike units. The last one needs its logarithm."""
    rng = np.random.default_rng(classes)
    y = np.repeat(np.arange(classes), each)
    X = rng.normal(size=(classes, 4))[y] + rng.normal(size=(len(y), 4))
    return np.column_stack([X[:, :3] * [3, 0.01, 1] + [10, -1, 1e4], 10 ** X[:, 3]]), y


# Columns are shuffled apart, so many of these rows are in no class, and their votes are tied.
ROWS = np.random.default_rng(0).permuted(np.tile(table()[0], (4, 1)), axis=0)


@cache
def fitted(classes=5, **settings):
    return SVM(axes="duels", log=[3], **settings).fit(*table(classes))


def under(model, rule):
    return replace(model, settings=replace(model.settings, **rule))


def test_the_rules_differ_on_these_rows():
    model = fitted()._model
    assert len({under(model, rule).predict(model.project(ROWS)).tobytes() for rule in RULES}) == 4


@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("extension", RUNTIMES)
def test_every_strategy_and_kernel(extension, kernel, rule, tmp_path):
    model = under(fitted(kernel=kernel)._model, rule)
    check_export(model, tmp_path / f"m{extension}", ROWS)


@pytest.mark.parametrize(
    "settings", [{"loss": "logistic"}, {"nu": 0.6}, {"standardize": False, "probability": False}]
)
@pytest.mark.parametrize("extension", RUNTIMES)
def test_other_settings(extension, settings, tmp_path):
    check_export(fitted(**settings)._model, tmp_path / f"m{extension}", ROWS)


@pytest.mark.parametrize("flat", [[0, 4, 9], range(10)], ids=["some", "all"])
@pytest.mark.parametrize("kernel", ["rbf", "poly", "formula"])
@pytest.mark.parametrize("extension", RUNTIMES)
def test_duels_that_are_their_bias_alone(extension, kernel, flat, tmp_path):
    model = fitted(kernel=kernel)._model
    norm = np.where(np.isin(np.arange(10), flat), 0.0, model.machines.norm)
    model = replace(model, machines=model.machines._replace(norm=norm))
    check_export(model, tmp_path / f"m{extension}", ROWS)


@pytest.mark.parametrize("extension", RUNTIMES)
def test_a_row_with_no_place_is_refused(extension, tmp_path):
    export_model(fitted(kernel="sigmoid")._model, path := tmp_path / f"m{extension}")
    with pytest.raises(Exception) as failure:
        runners = {".py": run_python, ".mjs": run_node, ".onnx": run_onnx}
        runners[extension](path, np.array([[np.inf, 1, 1, 1]]))
    assert "A point is " in getattr(failure.value, "stderr", str(failure.value))


@pytest.mark.parametrize("count", [0, 1])
def test_onnx_takes_the_smallest_batches(count, tmp_path):
    fitted().save(tmp_path / "m.onnx")
    labels, probabilities = run_onnx(tmp_path / "m.onnx", ROWS[:count])
    assert (labels, probabilities.shape) == (fitted().predict(ROWS)[:count].tolist(), (count, 5))


def test_more_duels_need_no_more_nodes(tmp_path):
    def nodes(classes):
        fitted(classes, probability=False).save(tmp_path / "m.onnx")
        return str(onnx.load(tmp_path / "m.onnx").graph).count("op_type")

    assert nodes(3) == nodes(9)


def test_libsvm_is_refused(tmp_path):
    with pytest.raises(SvmguiError, match=r"plane of each duel.*\.json, \.py or \.onnx"):
        fitted().save(tmp_path / "m.model")


def test_a_file_and_a_pickle_give_the_same_bits(tmp_path):
    svm = fitted(strategy="eliminate")
    svm.save(tmp_path / "m.json")
    for found in load_model(tmp_path / "m.json"), pickle.loads(pickle.dumps(svm)):
        assert model_text(found._model) == model_text(svm._model)
        for method in "machine_values", "decision_function", "predict_proba":
            assert np.array_equal(getattr(found, method)(ROWS), getattr(svm, method)(ROWS))
        assert np.array_equal(found.project(ROWS, machine=7), svm.project(ROWS, machine=7))


def test_the_file_means_what_the_manual_says():
    machine = json.loads(model_text(fitted()._model))["machines"][7]
    plane, scaling = machine["plane"], machine["scaling"]
    rows = np.column_stack([ROWS[:, :3], np.log10(ROWS[:, 3])])
    scaled = ((rows - plane["centre"]) @ plane["weights"] - scaling["mean"]) / scaling["scale"]
    kernel = np.exp(-0.5 * ((scaled[:, None] - machine["vectors"]) ** 2).sum(axis=2))
    f = kernel @ machine["coefficients"] + machine["bias"]
    np.testing.assert_allclose(f, fitted().machine_values(ROWS)[:, 7], atol=1e-9)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["machines", 2, "plane"], ..., "machine 3, the field 'plane' is missing"),
        (["machines", 2, "plane"], None, "machine 3, 'plane' cannot be None"),
        (["machines", 2, "plane", "centre", 0], ..., "machine 3, 'centre' must be a list of 4"),
        (["machines", 2, "plane", "weights", 0], [1], "machine 3, 'weights' must be .* 4 × 2"),
        (["machines", 2, "plane", "weights", 0, 0], "1", "machine 3, 'weights' must hold finite"),
        (["machines", 0, "scaling"], ..., "machine 1, the field 'scaling' is missing"),
        (["machines", 0, "scaling", "scale", 1], 0, "machine 1, 'scale' must be positive"),
        (["machines", 9], ..., "must list 10"),
        (["scaling"], {"mean": [0, 0], "scale": [2, 2]}, "'scaling' cannot be"),
        (["plane"], None, "plane does not go with the settings"),
        (["plane", "values"], [None] * 5, "must be a list of 5"),
        (["plane", "values"], 1, "'values' cannot be 1"),
        (["plane", "values"], [None] * 1001, "the limit is"),
        (["plane", "log"], [4], "none of the columns"),
        (["settings", "axes"], "learned", "plane does not go with the settings"),
        (["settings", "strategy"], "ovr", "needs all the classes on one plane"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_damage_is_named(path, value, cause):
    with pytest.raises(SvmguiError, match=cause):
        parse_model(edited(path, value, model_text(fitted()._model)))
