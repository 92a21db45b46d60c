"""Each export runs in its real runtime, and must answer as the model does."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import onnx
import onnxruntime
import pytest

from svmgui import SVM, SvmguiError
from svmgui.core.kernels import KERNELS
from svmgui.core.settings import Settings
from svmgui.core.strategies import STRATEGIES
from svmgui.document.exporting import export
from svmgui.exports.formats import MODEL_FORMATS, export_model, refusal
from svmgui.exports.rows import libsvm_text

RUNTIMES = [".py", ".mjs", ".onnx", ".model"]
ODD_NAMES = ["=1+1", "<b>x</b>", 'a"b,c', "好瓜", "'''\"\"\"", "back\\slash\\", "two\nlines", "{0}"]
RUN_MODULE = """
import json, runpy, sys
module, points = runpy.run_path(sys.argv[1]), json.load(sys.stdin)
try:
    probabilities = module["predict_proba"](points)
except ValueError:
    probabilities = None
json.dump([module["predict"](points), probabilities], sys.stdout)
"""
RUN_IN_NODE = """
import { readFileSync } from "node:fs";
const module = await import(process.argv[1]);
const rows = (0, eval)(readFileSync(0, "utf8"));  // unlike JSON, this takes NaN and Infinity
let probabilities = null;
try { probabilities = module.predictProba(rows); } catch {}
console.log(JSON.stringify([module.predict(rows), probabilities]));
"""


def blobs(classes, each=12):
    rng = np.random.default_rng(classes)
    y = np.repeat(np.arange(classes), each)
    X = rng.normal(size=(classes, 2))[y] * 1.5 + rng.normal(size=(len(y), 2))
    return X * [3, 0.2] + [10, -1], y


@cache
def fitted(classes=4, each=12, **settings):
    return SVM(**settings).fit(*blobs(classes, each))._model


def probes(model, count=200):
    return model.scaling.undo(*np.random.default_rng(0).uniform(-2, 2, (2, count)))


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def run_python(path, X):
    return json.loads(
        run(sys.executable, "-I", "-S", "-c", RUN_MODULE, path, input=json.dumps(X.tolist()))
    )


def run_node(path, X):
    if not shutil.which("node") and "CI" not in os.environ:
        pytest.skip("Node is not installed")
    command = "node", "--input-type=module", "-e", RUN_IN_NODE, path.as_uri()
    return json.loads(run(*command, input=json.dumps(X.tolist()), encoding="utf-8"))


def run_onnx(path, X):
    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    runtime = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [output.name for output in runtime.get_outputs()]
    results = dict(zip(names, runtime.run(None, {"X": X}), strict=True))
    return results["label"].tolist(), results.get("probabilities")


def run_libsvm(path, X):
    if not (shutil.which("svm-scale") and shutil.which("svm-predict")) and "CI" not in os.environ:
        pytest.skip("libsvm-tools is not installed")
    points, out = path.with_name("points.txt"), path.with_name("out.txt")
    points.write_text(libsvm_text(X, [0] * len(X)))
    if (ranges := path.with_name(path.name + ".range")).exists():
        points.write_text(run("svm-scale", "-r", ranges, points))
    run("svm-predict", points, path, out)
    labels = [int(line) for line in out.read_text().split()]
    if "probA" not in path.read_text():
        return labels, None
    run("svm-predict", "-b", "1", points, path, out)
    order = np.argsort([int(label) for label in out.read_text().splitlines()[0].split()[1:]])
    return labels, np.loadtxt(out, skiprows=1, ndmin=2)[:, 1:][:, order]


def check_export(model, path, X=None, labels=None):
    X = probes(model) if X is None else X
    export_model(model, path)
    runner = {".py": run_python, ".mjs": run_node, ".onnx": run_onnx, ".model": run_libsvm}
    found, probabilities = runner[path.suffix](path, X)
    X = model.project(X)
    expected = (model.classes if labels is None else np.array(labels))[model.predict(X)].tolist()
    assert found == expected
    if path.suffix != ".mjs" or not isinstance(expected[0], float):  # where 2.0 is 2
        assert type(found[0]) is type(expected[0])
    if model.platt is None:
        assert probabilities is None
    else:
        ours = model.probabilities(X)
        if path.suffix == ".model":  # whose columns come in the order of their labels
            ours = ours[np.argsort(model.classes if labels is None else labels)]
        difference = np.abs(np.array(probabilities) - ours.T).max()
        assert difference <= (5e-3 if path.suffix == ".model" else 1e-9)


def cases(rules):
    """Each rule with each runtime that can express it."""
    return [
        pytest.param(extension, rule, id=f"{extension}-{'-'.join(map(str, rule.values()))}")
        for extension, rule in product(RUNTIMES, rules)
        if extension != ".model"
        or not (rule["strategy"] in ("eliminate", "dag") or "tie_break" in rule)
    ]


RULES = [{"strategy": name} for name in STRATEGIES] + [{"strategy": "vote", "tie_break": "score"}]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("extension", "rule"), cases(RULES))
def test_every_strategy_and_kernel(extension, rule, kernel, tmp_path):
    svm, path = fitted(kernel=kernel, gamma=0.3, **rule), tmp_path / f"m{extension}"
    if (kernel, extension) == ("formula", ".model"):
        with pytest.raises(SvmguiError, match="LIBSVM does not have the formula kernel"):
            check_export(svm, path)
    else:
        check_export(svm, path)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("extension", RUNTIMES)
def test_two_classes(extension, strategy, tmp_path):
    check_export(fitted(2, strategy=strategy, tie_break="score"), tmp_path / f"m{extension}")


@pytest.mark.parametrize("loss", ["logistic", "squared"])
@pytest.mark.parametrize("strategy", ["vote", "ovr"])
@pytest.mark.parametrize("extension", RUNTIMES)
def test_smooth_losses(extension, strategy, loss, tmp_path):
    check_export(fitted(strategy=strategy, loss=loss), tmp_path / f"m{extension}")


@pytest.mark.parametrize("extension", RUNTIMES)
def test_without_calibration(extension, tmp_path):
    model, path = fitted(probability=False), tmp_path / f"m{extension}"
    check_export(model, path)
    assert "no probabilities" in export_model(model, path)[-1]


def with_exact_ties(model, bias):
    """Machines that are their bias alone, though they still have terms."""
    machines = model.machines._replace(bias=bias, norm=np.zeros(len(bias)))
    return replace(model, machines=machines)


@pytest.mark.parametrize(("extension", "rule"), cases(RULES))
def test_exact_ties_and_abstentions(extension, rule, tmp_path):
    model = fitted(kernel="rbf", gamma=0.3, **rule)
    for bias in [0, 0, 0, 0, 0, 0], [-1, 0, 0, 0, 0, 1], [-1, 1, 1, -3, 1, -1]:
        tied = with_exact_ties(model, np.array(bias[: len(model.machines.bias)], float))
        check_export(tied, tmp_path / f"m{extension}", probes(model, 2))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("extension", RUNTIMES)
def test_zero_goes_to_the_first_of_two_classes(extension, kernel, tmp_path):
    model = with_exact_ties(fitted(2, kernel=kernel), np.zeros(1))
    assert not model.predict(probes(model)).any()
    check_export(model, tmp_path / f"m{extension}")


@pytest.mark.parametrize(("extension", "rule"), cases([{"strategy": "eliminate"}, RULES[1]]))
def test_many_classes_stay_compact(extension, rule, tmp_path):
    model, path = fitted(31, 4, **rule), tmp_path / f"m{extension}"
    check_export(model, path, probes(model, 20))
    assert path.stat().st_size < 250_000
    if extension == ".onnx":
        assert len(onnx.load(path).graph.node) < 20 * 31


@pytest.mark.parametrize("extension", [".py", ".mjs", ".onnx"])
@pytest.mark.parametrize(
    "classes", [ODD_NAMES, [False, True], [-0.5, 2.0], [-(2**40), 7]], ids=lambda c: str(c[0])
)
def test_classes_keep_their_text_and_type(extension, classes, tmp_path):
    model = replace(fitted(len(classes)), classes=np.array(classes), columns=tuple(ODD_NAMES[4:6]))
    check_export(model, tmp_path / f"m{extension}", blobs(len(classes))[0])


@pytest.mark.parametrize(
    ("classes", "numbers", "table"),
    [
        ([-1, 2**31 - 1], [-1, 2**31 - 1], None),
        ([2.0, 10.0], [2, 10], None),
        ([0, 2**31], [1, 2], "1,0\n2,2147483648\n"),
        ([0.5, 1.0], [1, 2], "1,0.5\n2,1.0\n"),
        ([False, True], [1, 2], "1,False\n2,True\n"),
        (ODD_NAMES[:4], [2, 1, 3, 4], '2,\'=1+1\n1,<b>x</b>\n3,"a""b,c"\n4,好瓜\n'),
    ],
)
def test_libsvm_labels(classes, numbers, table, tmp_path):
    model = replace(fitted(len(classes)), classes=np.array(classes))
    check_export(model, tmp_path / "m.model", labels=numbers)
    file = tmp_path / "m.model.labels.csv"
    assert file.read_text("utf-8") == f"number,class\n{table}" if table else not file.exists()


@pytest.mark.parametrize(
    ("kernel", "standardize", "folds"),
    [
        ("linear", True, True),
        ("rbf", True, False),
        ("rbf", False, True),
        ("rbf", ((10, -1), (3, 3)), True),
        ("poly", ((10, -1), (3, 3)), False),
        ("poly", ((0, 0), (9, 9)), True),
        ("sigmoid", ((0, 0), (9, 9)), True),
    ],
)
def test_libsvm_folds_the_scaling_in_where_it_can(kernel, standardize, folds, tmp_path):
    model, path = fitted(kernel=kernel, standardize=standardize), tmp_path / "m.model"
    check_export(model, path, blobs(4)[0])
    assert (tmp_path / "m.model.range").exists() != folds
    assert any("svm-scale -r m.model.range" in note for note in export_model(model, path)) != folds


@pytest.mark.parametrize(("factor", "offset"), [(1, 1e9), (1e300, 0), (1e-300, 0)])
@pytest.mark.parametrize("extension", RUNTIMES)
def test_extreme_coordinates(extension, factor, offset, tmp_path):
    X, y = blobs(3)
    model = SVM(kernel="linear").fit(X * factor + offset, y)._model
    check_export(model, tmp_path / f"m{extension}")
    assert (tmp_path / "m.model.range").exists() == (extension == ".model")


def test_libsvm_removes_the_files_of_an_earlier_export(tmp_path):
    export_model(replace(fitted(2), classes=np.array(["a", "b"])), tmp_path / "m.model")
    assert len(list(tmp_path.iterdir())) == 3
    notes = export_model(fitted(2, kernel="linear"), tmp_path / "m.model")
    assert [file.name for file in tmp_path.iterdir()] == ["m.model"]
    assert sum(note.startswith("Removed") for note in notes) == 2


def test_a_failed_libsvm_export_leaves_the_earlier_one_whole(tmp_path):
    export_model(fitted(2), tmp_path / "m.model")
    (tmp_path / "m.model").chmod(0o444)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    other = replace(fitted(2, kernel="linear"), classes=np.array(["a", "b"]))
    with pytest.raises(SvmguiError, match="read-only"):
        export_model(other, tmp_path / "m.model")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    "rule", [{"strategy": "eliminate"}, {"strategy": "dag"}, {"tie_break": "score"}]
)
def test_libsvm_refuses_what_it_cannot_express(rule, tmp_path):
    with pytest.raises(SvmguiError, match=r"\.json, \.py or \.onnx"):
        export_model(fitted(**rule), tmp_path / "m.MODEL")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["absent/m", "m" * 300], ids=["no folder", "long name"])
@pytest.mark.parametrize("extension", MODEL_FORMATS)
def test_a_path_that_cannot_be_written_is_refused(extension, name, tmp_path):
    with pytest.raises(SvmguiError, match="Cannot write"):
        export(fitted(2), tmp_path / f"{name}{extension}")


def test_a_tie_rule_that_is_not_used_is_no_obstacle():
    assert refusal(Settings(strategy="ovr", tie_break="score"), 3, ".model") is None


@pytest.mark.parametrize("extension", [".pkl", ""])
def test_an_unknown_extension_names_the_known_ones(extension):
    assert all(known in refusal(Settings(), 2, extension) for known in MODEL_FORMATS)


def test_the_extension_may_be_in_capitals(tmp_path):
    assert export_model(fitted(2), str(tmp_path / "m.JSON")) == []
    assert json.loads((tmp_path / "m.JSON").read_bytes())["format"] == "svmgui-model"


def test_onnx_takes_an_empty_batch(tmp_path):
    export_model(fitted(strategy="dag"), tmp_path / "m.onnx")
    labels, probabilities = run_onnx(tmp_path / "m.onnx", np.empty((0, 2)))
    assert (labels, probabilities.shape) == ([], (0, 4))


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("kernel", ["rbf", "sigmoid"])
def test_onnx_refuses_a_point_that_is_not_finite(kernel, value, tmp_path):
    export_model(fitted(kernel=kernel), tmp_path / "m.onnx")
    with pytest.raises(Exception, match="A point is NaN"):
        run_onnx(tmp_path / "m.onnx", np.array([[1.0, 2.0], [value, 0.0]]))


def test_the_libsvm_note_says_what_probabilities_do_to_weights(tmp_path):
    notes = export_model(fitted(2, class_weight="balanced"), tmp_path / "m.model")
    assert "undoes the class weights" in " ".join(notes)


def test_the_module_refuses_a_point_that_is_not_finite(tmp_path):
    export_model(fitted(2), tmp_path / "m.py")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run_python(tmp_path / "m.py", np.array([[np.inf, 0]]))
    assert "ValueError: A point is not finite" in failure.value.stderr


@pytest.mark.parametrize("row", [[np.inf, 0], [np.nan, 0], [1, 2, 3]])
def test_javascript_refuses_a_row_that_has_no_place(row, tmp_path):
    export_model(fitted(2), tmp_path / "m.mjs")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run_node(tmp_path / "m.mjs", np.array([row]))
    assert ("TypeError: A row" if len(row) > 2 else "RangeError: A point") in failure.value.stderr


@pytest.mark.parametrize(
    "formula",
    [
        "2 - (1 - dot(x, z)) / (3 / (1 + abs(x1 * z1))) - -(-(x2 * z2))",
        "max(0, 3 - norm(x - z))^2 * cos(x1 - z1) + min(x2, z2) / 10",
        "1",
    ],
)
@pytest.mark.parametrize("extension", [".py", ".mjs", ".onnx"])
def test_a_formula_keeps_its_order_of_operations(extension, formula, tmp_path):
    check_export(fitted(formula=formula), tmp_path / f"m{extension}")


def test_importing_the_package_is_light():
    loaded = run(sys.executable, "-c", "import sys, svmgui.exports.formats; print(*sys.modules)")
    assert not {"onnx", "scipy", "numba"} & set(loaded.split())


@pytest.mark.parametrize("extension", RUNTIMES)
def test_the_class_that_sorts_first_may_be_the_positive_one(extension, tmp_path):
    model = fitted(2)
    check_export(replace(model, classes=model.classes[::-1]), tmp_path / f"model{extension}")
