"""A formula as a list of steps, each of which works on the results of earlier ones."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, each, in_place
from svmgui.runtime.simd import exp

COORDINATES = ("x1", "x2", "z1", "z2")
PARAMETERS = ("gamma", "degree", "coef0")
OF_TWO = ("+", "-", "*", "/", "^", "min", "max")
OF_ONE = ("negate", "abs", "exp", "log", "sqrt", "sin", "cos", "tanh")

# Compiled code knows each operation by its place here.
_OPERATIONS = ("number", *COORDINATES, *OF_TWO, *OF_ONE)
_NUMBER, _X1, _X2, _Z1, _Z2, _ADD, _SUBTRACT, _MULTIPLY, _DIVIDE, _POWER, _MIN, _MAX = range(12)
_NEGATE, _ABS, _EXP, _LOG, _SQRT, _SIN, _COS, _TANH = range(12, 20)
_TILE = 256  # points at a time, so that every step's results stay in the cache


class Operation(NamedTuple):
    """The last step of a list gives K."""

    operation: str  # "number", or one of COORDINATES, PARAMETERS, OF_TWO and OF_ONE
    inputs: tuple[int, ...] = ()  # earlier steps, by their places
    value: float = 0.0  # of a number


def program_of(steps: tuple[Operation, ...], parameters: Mapping[str, float]) -> Floats:
    """For `formula_row`: a row for each step, with its operation, its two inputs and its value."""
    program = np.zeros((len(steps), 4))
    for row, step in zip(program, steps, strict=True):
        is_parameter = step.operation in PARAMETERS
        row[0] = _NUMBER if is_parameter else _OPERATIONS.index(step.operation)
        row[1 : 1 + len(step.inputs)] = step.inputs
        row[3] = parameters[step.operation] if is_parameter else step.value
    return program


@compiled
def formula_row(program: Floats, z1: float, z2: float, x1: Floats, x2: Floats, row: Floats) -> None:
    """row[i] = K((z1, z2), (x1[i], x2[i]))."""
    _run(program, z1, z2, x1, x2, np.empty((len(program), min(len(x1), _TILE))), row)


@in_place
def _run(
    program: Floats, z1: float, z2: float, x1: Floats, x2: Floats, results: Floats, row: Floats
) -> None:
    for start in range(0, len(x1), _TILE):
        count = min(_TILE, len(x1) - start)
        for step in range(len(program)):
            operation, result = int(program[step, 0]), results[step, :count]
            if operation in (_X1, _X2):
                _copy(x1[start:] if operation == _X1 else x2[start:], result)
            elif operation < _ADD:
                value = z1 if operation == _Z1 else z2 if operation == _Z2 else program[step, 3]
                for i in each(count):
                    result[i] = value
            else:
                first, second = results[int(program[step, 1])], results[int(program[step, 2])]
                _operate(operation, first, second, result)
        _copy(results[-1], row[start : start + count])


@in_place
def _copy(source: Floats, target: Floats) -> None:
    for i in each(len(target)):
        target[i] = source[i]


@in_place
def _operate(operation: int, a: Floats, b: Floats, result: Floats) -> None:
    n = len(result)
    if operation == _ADD:
        for i in each(n):
            result[i] = a[i] + b[i]
    elif operation == _SUBTRACT:
        for i in each(n):
            result[i] = a[i] - b[i]
    elif operation == _MULTIPLY:
        for i in each(n):
            result[i] = a[i] * b[i]
    elif operation == _DIVIDE:
        for i in each(n):
            result[i] = a[i] / b[i]
    elif operation == _POWER:
        for i in each(n):
            result[i] = a[i] ** b[i]
    elif operation == _MIN:
        for i in each(n):
            result[i] = np.minimum(a[i], b[i])
    elif operation == _MAX:
        for i in each(n):
            result[i] = np.maximum(a[i], b[i])
    elif operation == _NEGATE:
        for i in each(n):
            result[i] = -a[i]
    elif operation == _ABS:
        for i in each(n):
            result[i] = abs(a[i])
    elif operation == _EXP:
        for i in each(n):
            result[i] = exp(a[i])
    elif operation == _LOG:
        for i in each(n):
            result[i] = np.log(a[i])
    elif operation == _SQRT:
        for i in each(n):
            result[i] = np.sqrt(a[i])
    elif operation == _SIN:
        for i in each(n):
            result[i] = np.sin(a[i])
    elif operation == _COS:
        for i in each(n):
            result[i] = np.cos(a[i])
    elif operation == _TANH:
        for i in each(n):
            result[i] = np.tanh(a[i])
