"""A model as an ONNX graph of plain float64 operators.

`ai.onnx.ml.SVMClassifier` is float32 and can only vote, so it is not used. Tensors have the points
first, and the number of nodes grows with the classes, not with the machines.
"""

import json
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from svmgui.core.coupling import LEAST_PROBABILITY
from svmgui.core.formula import parse
from svmgui.core.machines import class_pairs
from svmgui.core.model import Model
from svmgui.core.settings import Settings
from svmgui.core.strategies import HIGHEST, LAST_STANDING, MOST_VOTES, NOBODY, SECOND, Rule
from svmgui.exports.terms import machine_terms
from svmgui.runtime.arrays import Floats, Ints

_OPSET, _IR_VERSION = 17, 8

_OPERATORS = {"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "^": "Pow", "negate": "Neg"}


class _Graph:
    """A graph being built. A call adds a node, whose inputs are tensors' names or constants."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"{operator}_{len(self.nodes)}"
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


def onnx_bytes(model: Model) -> bytes:
    """Write a graph from X to the label and, if the model is calibrated, the probabilities."""
    graph, names = _Graph(), model.classes.tolist()
    points = _points(graph, model)
    values = _only_if_finite(graph, points, _machine_values(graph, model, points))
    winner = graph("ArgMax", _scores(graph, model.rule, values), axis=1, keepdims=0)
    if model.classes.dtype.kind == "U":
        labels = np.array([name.encode(errors="backslashreplace") for name in names], object)
    else:  # in one of the widest types, which every runtime has
        labels = model.classes if model.classes.dtype == np.uint64 else np.array(names)
    graph("Gather", labels, winner, output="label")
    outputs = [helper.make_tensor_value_info("label", graph.constants[-1].data_type, ["n"])]
    if model.platt is not None:
        name = _probabilities(graph, model, model.platt, values)
        outputs.append(helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["n", len(names)]))
    inputs = [helper.make_tensor_value_info("X", TensorProto.DOUBLE, ["n", model.width])]
    proto = helper.make_model(
        helper.make_graph(graph.nodes, "svm", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="svmgui",
    )
    metadata = {"classes": json.dumps(names), "columns": json.dumps(model.features)}
    helper.set_model_props(proto, metadata)
    return proto.SerializeToString()


def _points(graph: _Graph, model: Model) -> str:
    """Add the rows' (n, 2) places on the plane."""
    if (plane := model.plane) is None:
        return "X"
    used = plane.used if len(plane.used) else np.zeros(1, np.int64)
    values = graph("Gather", "X", used.astype(np.int64), axis=1)
    if plane.log:
        logarithms = graph("Div", graph("Log", values), np.full(len(used), np.log(10)))
        values = graph("Where", np.isin(used, plane.log), logarithms, values)
    return graph("MatMul", graph("Sub", values, plane.centre[used]), plane.weights[used])


def _only_if_finite(graph: _Graph, points: str, values: str) -> str:
    """End the run at a value that is not finite, by a Gather out of range whose name says why."""
    differences = graph(
        "Concat", graph("Sub", points, points), graph("Sub", values, values), axis=1
    )
    faulty = graph(
        "Cast", graph("IsNaN", graph("ReduceSum", differences, [1])), to=TensorProto.INT64
    )
    zeros = graph("Gather", [0.0], faulty, name="A point is NaN, infinite or too far from the data")
    return graph("Add", values, zeros)


def _machine_values(graph: _Graph, model: Model, points: str) -> str:
    """Add each machine's f, as (n, machines)."""
    terms, bias = machine_terms(model), model.machines.bias
    mean, scale = np.array(model.scaling, np.float64)
    scaled = graph("Div", graph("Sub", points, mean), scale)
    if not len(terms.coef):  # each machine is its bias alone
        return graph("Add", graph("MatMul", scaled, np.zeros((2, len(bias)))), bias)
    coef = graph.sparse((len(terms.vectors), len(bias)), terms.vector, terms.owner, terms.coef)
    kernel = _kernel(graph, model.settings, scaled, terms.vectors)
    return graph("Add", graph("MatMul", kernel, coef), bias)


def _kernel(graph: _Graph, settings: Settings, scaled: str, vectors: Floats) -> str:
    """Add the (n, vectors) values of the kernel."""

    def affine() -> str:
        # onnxruntime would fuse a separate product by gamma into the MatMul, as a float32.
        return graph("Add", graph("MatMul", scaled, settings.gamma * vectors.T), settings.coef0)

    match settings.kernel:
        case "linear":
            return graph("MatMul", scaled, vectors.T)
        case "poly":
            return graph("Pow", affine(), float(settings.degree))
        case "sigmoid":
            return graph("Tanh", affine())
        case "rbf":  # from differences: |a|² - 2ab + |b|² cancels when the data sit at an offset
            gaps = (
                graph("Sub", graph("Gather", scaled, [i], axis=1), vectors[:, i]) for i in (0, 1)
            )
            squared = graph("Add", *(graph("Mul", gap, gap) for gap in gaps))
            return graph("Exp", graph("Mul", squared, -settings.gamma))
        case "formula":
            return _formula(graph, settings, scaled, vectors)
    raise NotImplementedError(settings.kernel)


def _formula(graph: _Graph, settings: Settings, scaled: str, vectors: Floats) -> str:
    # Every value has the full shape, so that onnxruntime finds no scalar to fuse as a float32.
    zeros = graph("MatMul", scaled, np.zeros((2, len(vectors))))
    given = {f"x{axis + 1}": graph("Gather", scaled, [axis], axis=1) for axis in (0, 1)}
    given |= {f"z{axis + 1}": graph.constant(vectors[:, axis]) for axis in (0, 1)}
    results: list[str] = []
    for step in parse(settings.formula):
        inputs = [results[earlier] for earlier in step.inputs]
        if step.operation == "cos":  # older runtimes have it for float32 alone
            results.append(graph("Sin", graph("Add", *inputs, np.pi / 2)))
        elif inputs:
            results.append(graph(_OPERATORS.get(step.operation, step.operation.title()), *inputs))
        elif step.operation in given:
            results.append(graph("Add", zeros, given[step.operation]))
        else:
            value = step.value if step.operation == "number" else getattr(settings, step.operation)
            results.append(graph("Add", zeros, float(value)))
    return results[-1]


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
