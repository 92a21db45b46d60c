import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmgui import SVM, SvmguiError, load_model
from svmgui.core.settings import Settings
from svmgui.core.strategies import STRATEGIES
from svmgui.exports.model_file import model_text, parse_model
from svmgui.exports.stored import (
    array_field,
    dump_stored,
    settings_from_json,
    settings_to_json,
)
from svmgui.runtime.files import stored_kind

STORED = Path(__file__).parents[1] / "stored"
VERSION_1 = (STORED / "model_v1.json").read_bytes()
POINTS = np.random.default_rng(0).normal(size=(36, 2)) * [3, 0.2] + [10, -1]


def fitted(classes=(0, 1, 2), **settings):
    return SVM(**settings).fit(POINTS, np.resize(np.array(classes), len(POINTS)))._model


def reloaded(model):
    return parse_model(model_text(model).encode())


def edited(path, value, text=VERSION_1):
    fields = holder = json.loads(text)
    for key in path[:-1]:
        holder = holder[key]
    if value is ...:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return json.dumps(fields).encode()


@pytest.mark.parametrize(
    "options",
    [
        *({"strategy": strategy} for strategy in STRATEGIES),
        {"classes": (0, 1), "strategy": "weston-watkins"},
        {"classes": (0, 1), "C": math.inf, "gamma": 20},
        {"loss": "logistic", "kernel": "poly", "standardize": ((1, 2), (3, 4))},
        {"loss": "squared", "kernel": "linear", "class_weight": {1: 2}},
        {"kernel": "sigmoid", "probability": False},
    ],
    ids=str,
)
def test_a_loaded_model_is_the_same_bit_for_bit(options):
    model = replace(fitted(**options), columns=('a"b,c', "好瓜\n"))
    loaded = reloaded(model)
    for name in "settings", "scaling", "columns":
        assert getattr(loaded, name) == getattr(model, name)
    arrays = list(zip(loaded.machines, model.machines, strict=True))
    if model.platt is None:
        assert loaded.platt is None
    else:
        arrays.append((loaded.platt, model.platt))
        assert np.array_equal(loaded.probabilities(POINTS), model.probabilities(POINTS))
    for new, old in arrays:
        assert (new.dtype, new.shape, new.tobytes()) == (old.dtype, old.shape, old.tobytes())
        assert new.flags.c_contiguous and new.flags.writeable
    assert np.array_equal(loaded.scores(POINTS), model.scores(POINTS))


@pytest.mark.parametrize(
    "classes",
    [
        [-1, 1],
        [1.0, 2.0],
        [False, True],
        ["1", "2"],
        ["=1+1", "好瓜", "\ud800"],
        np.array([1, 2**64 - 1], np.uint64),
    ],
    ids=ascii,
)
def test_classes_keep_their_type(classes):
    model = fitted(classes, probability=False)
    loaded = reloaded(model).classes
    assert (loaded.dtype, loaded.tolist()) == (model.classes.dtype, model.classes.tolist())


def test_version_1_opens_and_predicts_as_it_did():
    svm = load_model(STORED / "model_v1.json")
    expected = json.loads((STORED / "model_v1_predictions.json").read_bytes())
    assert svm.predict(expected["points"]).tolist() == expected["labels"]
    for method in "machine_values", "predict_proba":
        found = getattr(svm, method)(expected["points"])
        np.testing.assert_allclose(found, expected[method], rtol=0, atol=1e-11)


def test_a_setting_that_a_file_lacks_has_its_default():
    assert parse_model(edited(["settings", "tol"], ...)).settings.tol == Settings().tol


def test_settings_survive_strict_json():
    original = Settings(C=math.inf, class_weight={1: 2, "1": 3, 2.5: 4, False: 5})
    text = json.dumps(settings_to_json(original), allow_nan=False)
    assert repr(settings_from_json(json.loads(text))) == repr(original)


def test_the_layout_is_readable():
    fields = {"names": [{"name": "好瓜"}], "X": np.array([[0.1, 1e-300], [2, 3]]), "none": {}}
    assert dump_stored("project", fields).splitlines() == [
        "{",
        '  "format": "svmgui-project",',
        '  "version": 3,',
        '  "names": [',
        "    {",
        '      "name": "好瓜"',
        "    }",
        "  ],",
        '  "X": [[0.1, 1e-300], [2.0, 3.0]],',
        '  "none": {}',
        "}",
    ]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (VERSION_1, "model"),
        (b'\xef\xbb\xbf\n{"version":1,"format" :"svmgui-project"}', "project"),
        (b'x,y,"format": "svmgui-model"\n', None),
        (b'{"format": "other"}', None),
        (b"", None),
    ],
    ids=range(5),
)
def test_stored_kind(data, kind):
    assert stored_kind(data) == kind


def test_a_file_that_an_editor_rewrote_still_opens():
    data = json.dumps(json.loads(VERSION_1), sort_keys=True, indent=1).encode("utf-8-sig")
    assert model_text(parse_model(data)) == model_text(parse_model(VERSION_1))


def test_an_empty_list_has_the_shape_that_is_asked_for():
    assert array_field({"X": []}, "X", (None, 2), float).shape == (0, 2)
    with pytest.raises(SvmguiError, match="3 × 2"):
        array_field({"X": []}, "X", (3, 2), float)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["format"], "svmgui-project", "project file, not a model"),
        (["format"], ..., "not an svmgui model"),
        (["version"], 99, "version 99.*upgrade"),
        (["version"], True, "'version' cannot be True"),
        (["columns"], ..., "'columns' is missing"),
        (["columns"], "xy", "'columns' must be a list of 2"),
        (["settings", "gamma"], -1, "gamma must be"),
        (["settings", "momentum"], 1, "'momentum', which this svmgui does not know"),
        (["settings", "class_weight"], [1], "pairs"),
        (["settings", "strategy"], "ovr", "machine 1, 'classes'"),
        (["classes"], ["a", "a", "b"], "twice"),
        (["classes"], ["a", 1, 2], "all numbers"),
        (["classes"], list(range(65)), "limit is 64"),
        (["scaling", "scale", 0], 0, "positive"),
        (["calibration", "B", 0], ..., "'B' must be a list of 3"),
        (["machines", 2], ..., "must list 3"),
        (["machines", 1, "rows", 0], -1, "machine 2, 'rows'"),
        (["machines", 1, "rows", 0], 250_000, "'rows' must be"),
        (["machines", 1, "rows", 0], 1.5, "whole numbers"),
        (["machines", 1, "rows", 0], 10**30, "too large"),
        (["machines", 0, "vectors", 0, 1], ..., "'vectors' must be"),
        (["machines", 0, "coefficients", 0], ..., "'coefficients' must be"),
        (["machines", 0, "bias"], "1", "finite numbers"),
        (["machines", 0, "bias"], math.nan, "NaN"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_damage_is_named(path, value, cause):
    with pytest.raises(SvmguiError, match=cause):
        parse_model(edited(path, value))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VERSION_1[:-20], "cut short"),
        (b'{"format": "svmgui-model", "a": ' + b"[" * 200_000, "nested too deeply"),
        (edited(["machines", 0, "bias"], "big").replace(b'"big"', b"1e999"), "too large"),
    ],
    ids=range(3),
)
def test_broken_json_is_named(data, cause):
    with pytest.raises(SvmguiError, match=cause):
        parse_model(data)


def predicts_or_refuses(data):
    try:
        model = parse_model(data)
        assert model_text(reloaded(model)) == model_text(model)
        assert len(model.classes[model.predict(POINTS)]) == len(POINTS)
        np.testing.assert_allclose(model.probabilities(POINTS).sum(axis=0), 1)
    except SvmguiError as error:
        assert len(str(error).splitlines()) == 1


def paths_in(value):
    keys = value if isinstance(value, dict) else range(len(value))[:3]
    for key in keys:
        yield [key]
        if isinstance(value[key], dict | list):
            yield from ([key, *path] for path in paths_in(value[key]))


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab1\n好", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("AB"), inner),
    max_leaves=4,
)


@settings(max_examples=500)
@given(
    st.sampled_from(list(paths_in(json.loads(VERSION_1)))),
    st.sampled_from([..., 0, -1, 1.7e308, -1.7e308, 5e-324, 10**400]) | JSON_VALUES,
)
def test_any_changed_value_gives_a_model_or_a_refusal(path, value):
    predicts_or_refuses(edited(path, value))


@settings(max_examples=300)
@given(
    st.integers(0, len(VERSION_1)),
    st.integers(0, 8),
    st.binary(max_size=3) | st.text('0123456789e-.,[]{}"', max_size=4).map(str.encode),
)
def test_any_changed_bytes_give_a_model_or_a_refusal(start, length, new):
    predicts_or_refuses(VERSION_1[:start] + new + VERSION_1[start + length :])
