"""A model as an ONNX graph of plain float64 operators.

`ai.onnx.ml.SVMClassifier` is float32 and can only vote, so it is not used. Tensors have the points
first, and the number of nodes grows with the classes, not with the machines.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from svmgui.core.columns import UNSEEN
from svmgui.core.coupling import LEAST_PROBABILITY
from svmgui.core.machines import class_pairs
from svmgui.core.model import Model
from svmgui.core.projection import Projection, projection_of
from svmgui.core.scaling import Scaling
from svmgui.core.settings import Settings
from svmgui.core.strategies import HIGHEST, LAST_STANDING, MOST_VOTES, NOBODY, SECOND, Rule
from svmgui.core.tournament import Tournament
from svmgui.exports.expression import kernel_steps
from svmgui.exports.terms import by_plane, machine_terms
from svmgui.runtime.arrays import Floats, Ints

_ML = "ai.onnx.ml"  # the domain of the operator that looks text up
_OPSETS, _IR_VERSION = {"": 17, _ML: 2}, 8
_INPUT_TYPES = {"X": TensorProto.DOUBLE, "text": TensorProto.STRING}
_FAULT = "A point is NaN, infinite or too far from the data"

_OPERATORS = {"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "negate": "Neg"}


class _Graph:
    """A graph being built. A call adds a node, whose inputs are tensors' names or constants."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._added = 0  # nodes, with those that have moved into a loop

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"{operator}_{self._added}"
        self._added += 1
        attributes.setdefault("name", output)  # ONNX Runtime 1.20 cannot fuse nameless nodes
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def sparse(self, shape: tuple[int, int], rows: Ints, columns: Ints, values: Floats) -> str:
        """Add a matrix of which the file holds only the entries that are not 0."""
        zeros = self("ConstantOfShape", shape, value=numpy_helper.from_array(np.zeros(1)))
        return self("ScatterND", zeros, np.column_stack([rows, columns]), values)

    def for_each(self, step: Callable[..., str], points: str, starts: Ints, ends: Ints) -> str:
        """Add a loop over the first axis of the inputs, which stacks the results of `step`."""
        inputs = [
            helper.make_tensor_value_info("points", TensorProto.DOUBLE, ["n", 2]),
            helper.make_tensor_value_info("start", TensorProto.INT64, [1]),
            helper.make_tensor_value_info("end", TensorProto.INT64, [1]),
        ]
        outside, self.nodes = self.nodes, []
        result = step(*(each.name for each in inputs))
        output = helper.make_tensor_value_info(result, TensorProto.DOUBLE, ["n", 1])
        body, self.nodes = helper.make_graph(self.nodes, "step", inputs, [output]), outside
        return self("Scan", points, starts, ends, body=body, num_scan_inputs=len(inputs))


def onnx_bytes(model: Model) -> bytes:
    """Write a graph from rows to labels and, if the model is calibrated, the probabilities."""
    graph, names = _Graph(), model.classes.tolist()
    if isinstance(model, Tournament):
        values = _values_of_duels(graph, model)
    else:
        values = _values_on_one_plane(graph, model)
    values = _only_if_finite(graph, values)
    winner = graph("ArgMax", _scores(graph, model.rule, values), axis=1, keepdims=0)
    if model.classes.dtype.kind == "U":
        labels = np.array(list(map(_utf8, names)), object)
    else:  # in one of the widest types, which every runtime has
        labels = model.classes if model.classes.dtype == np.uint64 else np.array(names)
    graph("Gather", labels, winner, output="label")
    outputs = [helper.make_tensor_value_info("label", graph.constants[-1].data_type, ["n"])]
    if model.platt is not None:
        name = _probabilities(graph, model, model.platt, values)
        outputs.append(helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["n", len(names)]))
    inputs = [
        helper.make_tensor_value_info(name, _INPUT_TYPES[name], ["n", len(columns)])
        for name, columns in _input_columns(model).items()
    ]
    domains = sorted({node.domain for node in graph.nodes})
    proto = helper.make_model(
        helper.make_graph(graph.nodes, "svm", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid(domain, _OPSETS[domain]) for domain in domains],
        ir_version=_IR_VERSION,
        producer_name="svmgui",
    )
    metadata = {
        "classes": names,
        "columns": model.features,
        "inputs": _input_columns(model),
        "values": model.inputs.values,
    }
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in metadata.items()})
    return proto.SerializeToString()


def _input_columns(model: Model) -> dict[str, list[int]]:
    """Return the training columns that each input holds. An input that has none is left out."""
    text = list(model.inputs.text)
    numbers = [column for column in range(model.width) if column not in text]
    return {name: own for name, own in (("X", numbers), ("text", text)) if own}


def _places(graph: _Graph, model: Model, projection: Projection) -> str:
    """Add the rows' (n, axes) coordinates."""
    inputs = _input_columns(model)
    count = graph("Shape", next(iter(inputs)), end=1)
    shape = graph("Concat", count, [len(projection.offsets)], axis=0)
    places = graph("Expand", projection.offsets, shape)
    if projection.weights.any():
        places = graph("Add", places, _part_of_numbers(graph, model, projection))
    for column, steps in projection.steps.items():
        codes = model.inputs.codes(column) | {"": UNSEEN}
        found = graph(
            "LabelEncoder",
            graph("Gather", "text", inputs["text"].index(column), axis=1),
            domain=_ML,
            keys_strings=list(map(_utf8, codes)),
            values_int64s=list(codes.values()),
            default_int64=UNSEEN,
        )
        step = graph("Gather", np.pad(steps, [(0, 1), (0, 0)]), found)  # UNSEEN picks the zeros
        # Reshape fails if the inputs differ in length, where Add would repeat a lone row.
        places = graph("Add", places, graph("Reshape", step, shape))
    return places


def _part_of_numbers(graph: _Graph, model: Model, projection: Projection) -> str:
    """Add what the columns of numbers give to the coordinates. On plain axes a gap stays NaN."""
    used = np.flatnonzero(projection.weights.any(axis=1))
    rows = given = graph("Gather", "X", np.searchsorted(_input_columns(model)["X"], used), axis=1)
    if model.inputs.log:
        logarithms = graph("Div", graph("Log", rows), np.full(len(used), np.log(10)))
        rows = graph("Where", np.isin(used, model.inputs.log), logarithms, rows)
    rows, weights = graph("Sub", rows, projection.centre[used]), projection.weights[used]
    if model.plane and model.plane.is_mixed:
        is_gap = graph("IsNaN", given)  # a negative number's logarithm is NaN too, but no gap
        gaps = graph("Cast", is_gap, to=TensorProto.DOUBLE)
        rows = graph("Concat", graph("Where", is_gap, 0.0, rows), gaps, axis=1)
        weights = np.vstack([weights, projection.gaps[used]])
    return graph("MatMul", rows, weights)


def _utf8(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _only_if_finite(graph: _Graph, values: str) -> str:
    """End the run at a value that is not finite, by a Gather out of range whose name says why."""
    is_faulty = graph("IsNaN", graph("ReduceSum", graph("Sub", values, values), [1]))
    index = graph("Cast", is_faulty, to=TensorProto.INT64)
    return graph("Add", values, graph("Gather", [0.0], index, name=f"{_FAULT} ({values})"))


def _values_on_one_plane(graph: _Graph, model: Model) -> str:
    """Add each machine's f, as (n, machines). One value of the kernel serves all the machines."""
    points = "X"
    if model.plane:  # it is scaled afterwards, since plain axes may lie far from 0
        points = _places(graph, model, projection_of([model.plane], [Scaling()]))
    terms, bias = machine_terms(model), model.machines.bias
    mean, scale = np.array(model.scaling, np.float64)
    scaled = _only_if_finite(graph, graph("Div", graph("Sub", points, mean), scale))
    if not len(terms.coef):  # each machine is its bias alone
        return graph("Add", graph("MatMul", scaled, np.zeros((2, len(bias)))), bias)
    coef = graph.sparse((len(terms.vectors), len(bias)), terms.vector, terms.owner, terms.coef)
    kernel = _kernel(graph, model.settings, scaled, graph.constant(terms.vectors.T))
    return graph("Add", graph("MatMul", kernel, coef), bias)


def _values_of_duels(graph: _Graph, model: Tournament) -> str:
    """Add each duel's f, as (n, machines). Only one duel's kernel is in memory at a time."""
    terms = [machine_terms(duel) for duel in by_plane(model)]
    places = _only_if_finite(graph, _places(graph, model, model.projection))
    places = graph("Transpose", graph("Reshape", places, [0, len(terms), 2]), perm=[1, 0, 2])
    vectors = np.concatenate([own.vectors for own in terms]).T
    coef = np.concatenate([own.coef for own in terms])
    edges = np.cumsum([0, *(len(own.coef) for own in terms)], dtype=np.int64)[:, None]

    def one_sum(scaled: str, start: str, end: str) -> str:
        kernel = _kernel(graph, model.settings, scaled, graph("Slice", vectors, start, end, [1]))
        return graph("MatMul", kernel, graph("Reshape", graph("Slice", coef, start, end), [-1, 1]))

    sums = graph.for_each(one_sum, places, edges[:-1], edges[1:])
    return graph("Add", graph("Transpose", graph("Squeeze", sums, [2])), model.machines.bias)


def _kernel(graph: _Graph, settings: Settings, scaled: str, vectors: str) -> str:
    """Add the (n, vectors) values of the kernel, for (n, 2) points and (2, vectors) vectors."""
    # The points' coordinates are columns and the vectors' are rows, so together they broadcast.
    given = {f"x{axis + 1}": graph("Gather", scaled, [axis], axis=1) for axis in (0, 1)}
    given |= {f"z{axis + 1}": graph("Gather", vectors, [axis], axis=0) for axis in (0, 1)}
    zeros, steps = graph("Sub", given["x1"], given["x1"]), kernel_steps(settings)
    numbers: dict[int, float] = {}
    results: list[str] = []
    for place, step in enumerate(steps):
        inputs: list[Any] = [results[earlier] for earlier in step.inputs]
        if step.operation == "cos":  # older runtimes have it for float32 alone
            results.append(graph("Sin", graph("Add", *inputs, np.pi / 2)))
        elif step.operation == "^":  # much quicker with a lone exponent
            results.append(graph("Pow", inputs[0], numbers.get(step.inputs[1], inputs[1])))
        elif inputs:
            results.append(graph(_OPERATORS.get(step.operation, step.operation.title()), *inputs))
        elif step.operation in given:
            results.append(given[step.operation])
        else:  # onnxruntime would fuse a product by a lone number into a MatMul, as a float32
            value = step.value if step.operation == "number" else getattr(settings, step.operation)
            numbers[place] = float(value)
            results.append(graph("Add", zeros, numbers[place]))
    if any(step.operation in given for step in steps):  # being symmetric, K then has x and z
        return results[-1]
    return graph("Add", results[-1], graph("Sub", given["z1"], given["z1"]))


def _scores(graph: _Graph, rule: Rule, values: str) -> str:
    """Add (n, classes) scores, of which the first of the highest wins."""
    if rule.method == HIGHEST:
        return values
    return {MOST_VOTES: _votes, LAST_STANDING: _standing}[rule.method](graph, rule, values)


def _votes(graph: _Graph, rule: Rule, values: str) -> str:
    count = len(rule.sides)
    machines, signs = np.repeat(np.arange(count), 2), np.tile([1.0, -1.0], count)
    sides = graph.sparse((count, rule.classes), machines, rule.sides.ravel(), signs)
    # Every vote starts with the second class, and f > 0 moves it to the first.
    start = np.bincount(rule.sides[:, 1], minlength=rule.classes).astype(np.float64)
    moved = graph("Cast", graph("Greater", values, 0.0), to=TensorProto.DOUBLE)
    votes = graph("Add", graph("MatMul", moved, sides), start)
    if not rule.ties_by_score:
        return votes
    behind = graph("Less", votes, graph("ReduceMax", votes, axes=[1]))
    return graph("Where", behind, -np.inf, graph("MatMul", values, sides))


def _standing(graph: _Graph, rule: Rule, values: str) -> str:
    """Score 1 for each class left after elimination. Each round plays the first duel still open."""
    first, second = map(graph.constant, rule.sides[rule.order].T)
    classes, zero = graph.constant(np.arange(rule.classes)), graph.constant(0.0)
    values = graph("Gather", values, rule.order, axis=1)
    losers = graph("Where", graph("Greater", values, zero), second, first)
    at_zero = {SECOND: 1.0, NOBODY: 0.0}[rule.at_zero]
    is_open = graph("Where", graph("Equal", values, zero), at_zero, 1.0)
    standing = graph.constant(np.ones(rule.classes))
    for _ in range(rule.classes - 1):
        duel = graph("ArgMax", is_open, axis=1)
        played = graph("Greater", graph("GatherElements", is_open, duel, axis=1), zero)
        loser = graph("Where", played, graph("GatherElements", losers, duel, axis=1), -1)
        standing = graph("Where", graph("Equal", classes, loser), zero, standing)
        closed = graph("Or", graph("Equal", first, loser), graph("Equal", second, loser))
        is_open = graph("Where", closed, zero, is_open)
    return standing


def _probabilities(graph: _Graph, model: Model, platt: Floats, values: str) -> str:
    """Add the (n, classes) probabilities, as `core.coupling.couple` computes them."""
    count, (slope, offset) = len(model.classes), platt.T
    first, second = class_pairs(count).T
    duels = values
    if not model.pairwise:
        duels = graph("Sub", *(graph("Gather", values, side, axis=1) for side in (first, second)))
        slope = slope / 2
    chances = graph("Sigmoid", graph("Add", graph("Mul", duels, slope), offset))
    chances = graph("Clip", chances, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)

    # r[a, b] = P(a | a or b), gathered from the chances, their complements and a 0 for r[a, a].
    pool = graph("Pad", graph("Concat", chances, graph("Sub", 1.0, chances), axis=1), [0, 0, 0, 1])
    places = np.full((count, count), 2 * len(first))
    places[first, second], places[second, first] = np.arange(2 * len(first)).reshape(2, -1)
    r = graph("Gather", pool, places, axis=1)
    diagonal = graph("Mul", graph("ReduceSum", graph("Mul", r, r), [1]), np.eye(count))
    q = graph("Sub", diagonal, graph("Mul", r, graph("Transpose", r, perm=[0, 2, 1])))
    system = graph("Add", graph("Pad", q, [0, 0, 0, 0, 0, 1]), 1.0)  # (Q + 11') p = 1

    for k, unit in enumerate(np.eye(count)):  # Gauss-Jordan; it is positive definite
        index = graph.constant([k])
        row = graph("Gather", system, index, axis=1)
        row = graph("Div", row, graph("Gather", row, index, axis=2))
        multiples = graph("Sub", graph("Gather", system, index, axis=2), unit[:, None])
        system = graph("Sub", system, graph("Mul", multiples, row))
    shares = graph("Max", graph("Gather", system, count, axis=2), 0.0)
    return graph("Div", shares, graph("ReduceSum", shares, [1]), output="probabilities")
