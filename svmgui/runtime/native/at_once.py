"""Rewrite a function's `for i in each(n)` loops, so that NumPy takes all their turns at once.

in the loop                 becomes
x[i]                        x[:n]
any other i                 np.arange(n)
a if test else b            np.where(test, a, b)
max(a, b)                   np.fmax(a, b), and likewise for min
best = max(best, a)         the largest of `best` and all the a
total += a                  total += a.sum(), and likewise for -=
"""

import ast
import inspect
import linecache
from collections.abc import Callable
from types import CodeType
from typing import Any

_UFUNCS = {"max": "np.fmax", "min": "np.fmin"}


def code_at_once(function: Callable[..., Any]) -> CodeType:
    """Return the function's code without its `each` loops. That code needs NumPy as `np`."""
    code = function.__code__
    if "each" not in code.co_names:
        return code
    before = code.co_firstlineno - 1
    lines = inspect.getblock(linecache.getlines(code.co_filename, function.__globals__)[before:])
    tree = ast.parse("\n" * before + "".join(lines))
    module = compile(ast.fix_missing_locations(_Loops().visit(tree)), code.co_filename, "exec")
    return next(part for part in module.co_consts if getattr(part, "co_name", "") == code.co_name)


def _call(name: str, *arguments: ast.expr, **named: ast.expr) -> ast.Call:
    first, *attributes = name.split(".")
    function: ast.expr = ast.Name(first, ast.Load())
    for attribute in attributes:
        function = ast.Attribute(function, attribute, ast.Load())
    return ast.Call(function, list(arguments), [ast.keyword(*pair) for pair in named.items()])


def _name(node: ast.AST) -> str:
    """Return the name of a variable, or of the function in a call. Anything else has none."""
    return getattr(node.func if isinstance(node, ast.Call) else node, "id", "")


class _Loops(ast.NodeTransformer):
    """Puts the body of each such loop in the loop's place."""

    def visit_For(self, loop: ast.For) -> ast.AST | list[ast.stmt]:
        if not (isinstance(loop.iter, ast.Call) and _name(loop.iter) == "each"):
            return self.generic_visit(loop)
        start = ast.copy_location(ast.Assign([loop.target], _call("slice", *loop.iter.args)), loop)
        return [start, *map(_Turns(_name(loop.target)).visit, loop.body)]


class _Turns(ast.NodeTransformer):
    """Applies the table above to one loop's body, in which the index is a slice."""

    def __init__(self, index: str) -> None:
        self.index = index

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return node if self.index in map(_name, parts) else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id != self.index:
            return node
        return _call("np.arange", ast.Attribute(node, "stop", ast.Load()))

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return _call("np.where", *map(self.visit, (node.test, node.body, node.orelse)))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if _name(node) not in _UFUNCS:
            return self.generic_visit(node)
        first, second = map(self.visit, node.args)
        return _call(_UFUNCS[_name(node)], first, second)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node:
            case ast.Assign([ast.Name(best)], ast.Call(ast.Name("max" | "min" as pick), [a, b])):
                if _name(a) == best:
                    node.value = _call(f"{_UFUNCS[pick]}.reduce", self.visit(b), initial=a)
                    return node
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.target, ast.Name):
            node.value = _call("np.add.reduce", node.value)
        return node
