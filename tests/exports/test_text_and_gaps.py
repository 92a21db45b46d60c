"""Rows with text and gaps, in the model file and in each export's real runtime."""

import json
import runpy
from functools import cache

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

from svmgui import SVM, SvmguiError, load_model
from svmgui.exports.model_file import model_text, parse_model
from tests.exports.test_exports import ODD_NAMES, run_node, run_python
from tests.exports.test_model_file import edited
from tests.mixed_table import COLOURS, NUMBERS, TEXT, mixed_table

pytestmark = pytest.mark.filterwarnings("ignore:In .* rows a")

RUNTIMES = [".py", ".mjs", ".onnx"]
ODD_VALUES = [*ODD_NAMES, "a", "a\0", "a\0b", "\0", " a", "None", "nan", "1.0", "x\u2028y\r\x0c"]


def new_rows():
    """Each column has gaps, and some values were never seen."""
    X, _ = mixed_table(80, 5, seed=1)
    X.loc[::7, "colour"], X.loc[::5, "town"] = "pink", "nowhere"
    return X.astype(object).mask(np.random.default_rng(0).random(X.shape) < 0.15)


@cache
def fitted(classes=3, **settings):
    return SVM(**settings).fit(*mixed_table(150, classes))


def onnx_inputs(path, X):
    """Split a frame as the manual does."""
    metadata = {entry.key: json.loads(entry.value) for entry in onnx.load(path).metadata_props}
    parts = {name: X.iloc[:, columns] for name, columns in metadata["inputs"].items()}
    return {
        name: part.to_numpy(float) if name == "X" else part.fillna("").map(str).to_numpy(object)
        for name, part in parts.items()
    }


def answers(svm, path, X):
    svm.save(path)
    if runner := {".py": run_python, ".mjs": run_node}.get(path.suffix):
        return runner(path, X.to_numpy(object))
    onnx.checker.check_model(path, full_check=True)
    labels, probabilities = onnxruntime.InferenceSession(path).run(None, onnx_inputs(path, X))
    return labels.tolist(), probabilities


def check(svm, path, X):
    labels, probabilities = answers(svm, path, X)
    assert labels == svm.predict(X).tolist()
    np.testing.assert_allclose(probabilities, svm.predict_proba(X), rtol=0, atol=1e-9)


def refusal(svm, path, X):
    with pytest.raises(Exception) as failure:
        answers(svm, path, X)
    return getattr(failure.value, "stderr", str(failure.value))


@pytest.mark.parametrize(
    "settings",
    [
        {"classes": 2, "kernel": "linear"},
        {"axes": "learned", "log": ("dose",), "strategy": "ovr"},
        {"axes": "learned", "strategy": "weston-watkins", "standardize": False},
        {"axes": "principal", "log": ("age", "dose"), "strategy": "dag"},
        {"axes": "duels", "classes": 5},
        {"axes": "duels", "log": ("dose",), "strategy": "eliminate", "kernel": "poly"},
    ],
    ids=str,
)
@pytest.mark.parametrize("extension", RUNTIMES)
def test_gaps_and_unseen_values(extension, settings, tmp_path):
    svm = fitted(**settings)
    check(svm, tmp_path / f"m{extension}", new_rows())


@pytest.mark.parametrize("axes", ["learned", "duels"])
@pytest.mark.parametrize("columns", [NUMBERS, TEXT], ids=["numbers", "text"])
@pytest.mark.parametrize("extension", RUNTIMES)
def test_columns_of_one_kind(extension, columns, axes, tmp_path):
    X, y = mixed_table(150, 3)
    svm, path = SVM(axes=axes).fit(X[columns], y), tmp_path / f"m{extension}"
    check(svm, path, new_rows()[columns])
    if extension == ".onnx":
        inputs = [each.name for each in onnx.load(path).graph.input]
        assert inputs == ["text" if columns is TEXT else "X"]


@pytest.mark.parametrize("extension", RUNTIMES)
def test_odd_text_stays_text(extension, tmp_path):
    values = np.array(ODD_VALUES * 8, object)
    y = np.arange(len(values)) % len(ODD_VALUES) % 3
    X = pd.DataFrame({ODD_NAMES[4]: values, ODD_NAMES[6]: np.arange(len(y)) % 7}, dtype=object)
    # One faint row disagrees, or the text would give the label away.
    svm = SVM().fit(pd.concat([X, X[:1]]), [*y, 1], sample_weight=[1] * len(y) + [0.01])
    assert svm.score(X, y) == 1
    X.iloc[-3:, 0] = [None, np.nan, "a\0c"]
    check(svm, tmp_path / f"m{extension}", X)
    svm.save(tmp_path / "m.json")
    assert np.array_equal(load_model(tmp_path / "m.json").predict_proba(X), svm.predict_proba(X))


def test_the_module_reads_cells_as_the_model_does(tmp_path):
    X, y = mixed_table(150, 3)
    X["colour"] = X["colour"].map(COLOURS.index, na_action="ignore").astype("category")
    (svm := SVM().fit(X, y)).save(tmp_path / "m.py")
    module = runpy.run_path(tmp_path / "m.py")
    rows = [
        [40, 1, 1.5, True, "town 1"],
        ["40", 1.0, np.float32(1.5), "true", np.str_("town 1")],
        [np.int64(40), "1", 1.5, np.True_, "town 1"],
        [None, pd.NA, "", "FALSE", "town 1"],
        [pd.NA, "1.0", "n/a", np.nan, "town 1"],
        ["nan", "", 1.5, 1, "town 1"],
    ]
    expected = svm.predict_proba(np.array(rows, object))
    np.testing.assert_allclose(module["predict_proba"](rows), expected, rtol=0, atol=1e-9)
    assert module["unknowns"](rows) == [[], [], [], [0, 1, 2], [0, 1, 2, 3], [0, 1, 3]]
    for wrong in "abcde", dict(X.iloc[0]), rows[0][:4]:
        with pytest.raises(ValueError, match="must be a list of 5 values"):
            module["predict"]([wrong])
    with pytest.raises(ValueError, match=r"pass frame\.values"):
        module["predict"](X)
    assert module["predict"](X.values) == svm.predict(X).tolist()


@pytest.mark.parametrize("extension", RUNTIMES)
def test_a_gap_is_refused_only_on_a_plain_axis(extension, tmp_path):
    X, y = mixed_table(150)
    X = X.assign(age=X["age"].fillna(40), spare=1.0)[[*NUMBERS, "spare"]]
    svm, path = SVM(axes="pair").fit(X, y), tmp_path / f"m{extension}"
    check(svm, path, X.assign(spare=np.nan))
    assert "A point is " in refusal(svm, path, X.assign(dose=np.nan))


@pytest.mark.parametrize("dose", [np.inf, 0.0, -1.0])
@pytest.mark.parametrize("extension", RUNTIMES)
def test_a_number_with_no_logarithm_is_no_gap(extension, dose, tmp_path):
    svm = fitted(axes="learned", log=("dose",), strategy="ovr")
    said = refusal(svm, tmp_path / f"m{extension}", new_rows().assign(dose=dose))
    assert {".py": "ValueError", ".mjs": "RangeError: A point", ".onnx": "A point is NaN"}[
        extension
    ] in said


@pytest.mark.parametrize("axes", ["learned", "duels"])
def test_onnx_needs_as_many_rows_of_text_as_of_numbers(axes, tmp_path):
    fitted(axes=axes).save(path := tmp_path / "m.onnx")
    runtime, inputs = onnxruntime.InferenceSession(path), onnx_inputs(path, new_rows())
    assert not len(runtime.run(None, {name: part[:0] for name, part in inputs.items()})[0])
    for name, part in inputs.items():
        with pytest.raises(Exception, match="Reshape"):
            runtime.run(None, inputs | {name: part[:1]})


@pytest.mark.parametrize("axes", ["learned", "duels"])
@pytest.mark.parametrize("extension", [".json", *RUNTIMES])
def test_only_the_values_in_use_are_stored_and_the_note_names_them(extension, axes, tmp_path):
    X, y = mixed_table(150, 3)
    X = X.assign(town="secret place", name=[f"secret {k}" for k in range(150)])
    svm, path = SVM(axes=axes), tmp_path / f"m{extension}"
    with pytest.warns(UserWarning, match="'name' is left out"):
        svm.fit(X, y)
    (note,) = svm.save(path)
    assert "the values of 'colour', 'smokes'. " in note
    assert b"amber" in path.read_bytes() and b"secret" not in path.read_bytes()
    if extension != ".json":
        check(svm, path, X)
    unused = X[[*NUMBERS, "town"]]
    assert svm.fit(unused, y).save(path) == []
    if extension != ".json":
        check(svm, path, unused)


def test_the_file_means_what_the_manual_says():
    svm = fitted(axes="learned")
    plane, row = json.loads(model_text(svm._model))["plane"], [50, "red", np.nan, "True", "nowhere"]
    place = (row[0] - plane["centre"][0]) * np.array(plane["weights"][0])
    for entry in plane["text"]:
        for seen, step in zip(entry["seen"], entry["steps"], strict=True):
            if plane["values"][entry["column"]][seen] == row[entry["column"]]:
                place += step
    np.testing.assert_allclose(svm.project([row]), [place], atol=1e-12)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["values"], ..., "the field 'values' is missing"),
        (["values", 1], "red", "'values' must be a list"),
        (["values", 1], None, "'column' cannot be 1"),
        (["values", 1, 0], 3, "'values' must hold text"),
        (["values", 1, 0], "red", "'values' must differ"),
        (["values", 1, 0], "", "not be empty"),
        (["values", 1, 0], ..., "'seen' must hold indices of 'values'"),
        (["values", 0], ["old"], "a text column has weights"),
        (["log"], [1], "'colour' holds text"),
        (["text"], ..., "the field 'text' is missing"),
        (["text"], [1], "'text' cannot be"),
        (["text", 0], ..., "'text' has no steps for 'colour'"),
        (["text", 0, "column"], 0, "'column' cannot be 0"),
        (["text", 1, "column"], 1, "'text' lists a column twice"),
        (["text", 0, "seen", 0], -1, "'seen' must hold indices of 'values'"),
        (["text", 0, "seen", 0], 1, "'seen' must hold indices of 'values'"),
        (["text", 0, "steps", 0], ..., "'steps' must be a list of 5 × 2"),
        (["text", 0, "steps", 0, 0], None, "'steps' must hold finite numbers"),
        (["kind"], "pair", "the plane's kind or width is wrong"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_damage_is_named(path, value, cause):
    with pytest.raises(SvmguiError, match=f"is damaged: .*{cause}"):
        parse_model(edited(["plane", *path], value, model_text(fitted(axes="learned")._model)))
