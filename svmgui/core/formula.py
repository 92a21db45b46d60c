"""A typed kernel: its text is parsed into a list of steps, and is never run as Python."""

import ast
import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined_names, tr, with_plain_signs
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
    """One step of a formula. The last step of a list gives K."""

    operation: str  # "number", or one of COORDINATES, PARAMETERS, OF_TWO and OF_ONE
    inputs: tuple[int, ...] = ()  # earlier steps, by their places
    value: float = 0.0  # of a number


def program_of(steps: tuple[Operation, ...], parameters: Mapping[str, float]) -> Floats:
    """Lay out the steps for `formula_row`: each row has an operation, two inputs and a value."""
    program = np.zeros((len(steps), 4))
    for row, step in zip(program, steps, strict=True):
        is_parameter = step.operation in PARAMETERS
        row[0] = _NUMBER if is_parameter else _OPERATIONS.index(step.operation)
        row[1 : 1 + len(step.inputs)] = step.inputs
        row[3] = parameters[step.operation] if is_parameter else step.value
    return program


@compiled
def room_for_results(program: Floats) -> Floats:
    """Return the scratch space that `formula_row` needs."""
    return np.empty((len(program), _TILE))


@compiled
def formula_row(
    program: Floats, z1: float, z2: float, x1: Floats, x2: Floats, row: Floats, results: Floats
) -> None:
    """Set row[i] = K((z1, z2), (x1[i], x2[i])). `results` is from `room_for_results`."""
    for start in range(0, len(x1), _TILE):
        count = min(_TILE, len(x1) - start)
        for step in range(len(program)):
            operation, result = int(program[step, 0]), results[step, :count]
            if operation == _X1:
                _copy(x1[start:], result)
            elif operation == _X2:
                _copy(x2[start:], result)
            elif operation < _ADD:
                value = z1 if operation == _Z1 else z2 if operation == _Z2 else program[step, 3]
                for i in each(count):
                    result[i] = value
            else:
                first, second = int(program[step, 1]), int(program[step, 2])
                _operate(operation, results, first, second, step, count)
        _copy(results[-1], row[start : start + count])


@compiled
def _copy(source: Floats, target: Floats) -> None:
    for i in each(len(target)):
        target[i] = source[i]


@compiled
def _operate(operation: int, results: Floats, a: int, b: int, step: int, n: int) -> None:
    """Fill the first n places of row `step` of the results, from those of rows a and b."""
    if operation == _ADD:
        for i in each(n):
            results[step, i] = results[a, i] + results[b, i]
    elif operation == _SUBTRACT:
        for i in each(n):
            results[step, i] = results[a, i] - results[b, i]
    elif operation == _MULTIPLY:
        for i in each(n):
            results[step, i] = results[a, i] * results[b, i]
    elif operation == _DIVIDE:
        for i in each(n):
            results[step, i] = results[a, i] / results[b, i]
    elif operation == _POWER:
        for i in each(n):
            results[step, i] = results[a, i] ** results[b, i]
    elif operation == _MIN:
        for i in each(n):
            results[step, i] = np.minimum(results[a, i], results[b, i])
    elif operation == _MAX:
        for i in each(n):
            results[step, i] = np.maximum(results[a, i], results[b, i])
    elif operation == _NEGATE:
        for i in each(n):
            results[step, i] = -results[a, i]
    elif operation == _ABS:
        for i in each(n):
            results[step, i] = abs(results[a, i])
    elif operation == _EXP:
        for i in each(n):
            results[step, i] = exp(results[a, i])
    elif operation == _LOG:
        for i in each(n):
            results[step, i] = np.log(results[a, i])
    elif operation == _SQRT:
        for i in each(n):
            results[step, i] = np.sqrt(results[a, i])
    elif operation == _SIN:
        for i in each(n):
            results[step, i] = np.sin(results[a, i])
    elif operation == _COS:
        for i in each(n):
            results[step, i] = np.cos(results[a, i])
    elif operation == _TANH:
        for i in each(n):
            results[step, i] = np.tanh(results[a, i])


MAX_LENGTH = 300  # characters
FUNCTIONS = ("dot", "norm", "min", "max", *(name for name in OF_ONE if name != "negate"))
NAMES = ("x", "z", *COORDINATES, *PARAMETERS)

_SPELLINGS = {"^": "**", "×": "*", "·": "@", "²": "**2", "³": "**3", "₁": "1", "₂": "2"}
_SPELLINGS |= {"γ": "gamma"}
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[-+*/@(), ]|(?P<word>\w+|.)")
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}

Value = tuple[int, ...]  # the step that gives a number, or the two that give a vector


class FormulaError(SvmguiError):
    """A formula cannot be read. `span` is the part of its text that is at fault."""

    def __init__(self, message: str, span: slice = slice(0, 0)) -> None:
        super().__init__(message)
        self.span = span


@lru_cache(maxsize=64)
def parse(text: str) -> tuple[Operation, ...]:
    """Turn a formula's text into steps on plain numbers, or raise a FormulaError."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(
            tr("A formula has at most {most} characters.", most=MAX_LENGTH),
            slice(MAX_LENGTH, len(text)),
        )
    if not text.strip():
        raise FormulaError(tr("The formula is empty. Try dot(x, z)."))
    return _Reader(text).read()


def parameters_in(text: str) -> tuple[str, ...]:
    """Return the names of the settings that a formula uses."""
    used = {step.operation for step in parse(text)}
    return tuple(name for name in PARAMETERS if name in used)


def _unknown_word(word: str) -> str:
    if word.isalnum():
        return tr(
            "A formula cannot use {word!r}. It may use {names}, and {functions}.",
            word=word,
            names=joined_names(NAMES),
            functions=joined_names(FUNCTIONS),
        )
    return tr("A formula cannot use {word!r}. Write dot(x, z), norm(x - z) or abs(x1).", word=word)


class _Reader:
    """Walks the tree, and lists each different step once."""

    def __init__(self, text: str) -> None:
        self._steps: dict[Operation, int] = {}
        self._source = ""  # as Python spells it
        self._places: list[int] = []  # of each of its characters, in the text
        for place, letter in enumerate(text):
            plain = " " if letter.isspace() else with_plain_signs(letter)
            spelling = _SPELLINGS.get(plain, plain)
            if self._source or spelling != " ":
                self._source += spelling
                self._places += [place] * len(spelling)

    def read(self) -> tuple[Operation, ...]:
        self._check_words()
        try:
            tree = ast.parse(self._source, mode="eval").body
            result = self._value(tree)
        except SyntaxError as error:
            raise self._syntax_fault(error) from None
        except (RecursionError, MemoryError):
            raise self._fault(
                tr("The formula is nested too deeply."), 0, len(self._source)
            ) from None
        if len(result) > 1:
            raise self._fault_at(tree, tr("This is a vector, and K is a number. Use dot or norm."))
        return tuple(self._steps)

    def _check_words(self) -> None:
        for token in _TOKEN.finditer(self._source):
            if (word := token["word"]) and word not in (*NAMES, *FUNCTIONS):
                raise self._fault(_unknown_word(word), *token.span())

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=int() | float() as number):
                if not math.isfinite(number):
                    raise self._fault_at(node, tr("This number is too large."))
                return (self._add(Operation("number", value=float(number))),)
            case ast.Name(id="x" | "z" as point):
                return self._add(Operation(f"{point}1")), self._add(Operation(f"{point}2"))
            case ast.Name(id=name) if name in NAMES:
                return (self._add(Operation(name)),)
            case ast.Name(id=name):
                raise self._fault_at(node, tr("{name} needs brackets, as in {name}(…).", name=name))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self._value(operand)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._apply("negate", self._value(operand))
            case ast.BinOp(left=left, op=ast.Pow(), right=ast.Constant(value=2)):
                base = self._value(left)
                return self._apply("*", base, base)
            case ast.BinOp(left=left, op=ast.MatMult(), right=right):  # x·z, or 2·x1
                values = [self._value(left), self._value(right)]
                are_vectors = all(len(value) == 2 for value in values)
                return self._dot(*values) if are_vectors else self._apply("*", *values)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return self._apply(_OPERATORS[type(op)], self._value(left), self._value(right))
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in FUNCTIONS:
                return self._call(node, name, [self._value(argument) for argument in node.args])
            case ast.Call(func=factor):
                raise self._fault_at(factor, tr("This is no function. To multiply, write *."))
        raise self._fault_at(node, tr("This is not arithmetic."))

    def _call(self, node: ast.Call, name: str, values: list[Value]) -> Value:
        takes_two = name in ("dot", "min", "max")
        if takes_two and len(values) != 2:
            raise self._fault_at(node, tr("{name} takes two values.", name=name))
        if not takes_two and len(values) != 1:
            raise self._fault_at(node, tr("{name} takes one value.", name=name))
        if name not in ("dot", "norm"):
            return self._apply(name, *values)
        if any(len(value) == 1 for value in values):
            raise self._fault_at(
                node, tr("{name} is for vectors, such as x, z and x - z.", name=name)
            )
        product = self._dot(values[0], values[-1])
        return product if name == "dot" else self._apply("sqrt", product)

    def _dot(self, u: Value, v: Value) -> Value:
        first, second = self._apply("*", u, v)
        return self._apply("+", (first,), (second,))

    def _apply(self, operation: str, *values: Value) -> Value:
        """Add a step. If any of the values is a vector, add one for each coordinate."""
        return tuple(
            self._add(Operation(operation, tuple(value[k % len(value)] for value in values)))
            for k in range(max(map(len, values)))
        )

    def _add(self, step: Operation) -> int:
        return self._steps.setdefault(step, len(self._steps))

    def _syntax_fault(self, error: SyntaxError) -> FormulaError:
        start = (error.offset or len(self._source) + 1) - 1
        if "never closed" in error.msg:
            return self._fault(tr("This bracket is never closed."), start, start + 1)
        if "unmatched" in error.msg:
            return self._fault(tr("This bracket closes nothing."), start, start + 1)
        if start >= len(self._source.rstrip()):
            end = len(self._source.rstrip())
            return self._fault(tr("The formula ends too soon."), end - 1, end)
        end = max((error.end_offset or 0) - 1, start + 1)
        return self._fault(
            tr("Something is missing here, or too much. To multiply, write *."), start, end
        )

    def _fault_at(self, node: ast.expr, message: str) -> FormulaError:
        return self._fault(message, node.col_offset, node.end_col_offset or len(self._source))

    def _fault(self, message: str, start: int, end: int) -> FormulaError:
        """Make the error. `start` and `end` are places in the text as Python spells it."""
        first, last = self._places[start], self._places[min(end, len(self._places)) - 1]
        return FormulaError(message, slice(first, last + 1))
