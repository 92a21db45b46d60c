"""A model as one JavaScript module: the code in `model.js`, a kernel, and the model's tables.

Names and values enter the module through `literal` alone, and never its comments.
"""

import json
from pathlib import Path
from textwrap import indent

from svmgui.core.coupling import LEAST_PROBABILITY
from svmgui.core.machines import class_pairs
from svmgui.core.model import Model
from svmgui.core.strategies import HIGHEST, LAST_STANDING, MOST_VOTES, NOBODY
from svmgui.exports.expression import JAVASCRIPT, kernel_lines
from svmgui.exports.terms import ABOUT_PLANES, by_plane, plane_of, plane_table, value_codes

_HEAD = """\
// A support vector classifier, exported by svmgui. It is an ES module, and needs no other.
//
// A row is an array of the training table's COLUMNS, in their order and units.
// A gap is null or NaN.
// Trained with: {0.kernel} kernel, {0.loss} loss, strategy {0.strategy}.
"""
_RULES = {HIGHEST: "largest f", MOST_VOTES: "most votes", LAST_STANDING: "elimination"}
_LARGEST_EXACT = 2**53  # a larger whole number needs a BigInt


def literal(value: object) -> str:
    """Write plain data as JavaScript that is also safe within a page's script."""
    text = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
    return text.encode(errors="backslashreplace").decode()


def module_text(model: Model) -> str:
    """Write the source of a module with `predict`, `predictProba`, `unknowns` and `CLASSES`."""
    classes = ", ".join(map(_label, model.classes.tolist()))
    kernel = "".join(f"  {line};\n" for line in kernel_lines(model.settings, JAVASCRIPT))
    values = "".join(
        f"  [{column}, new Map({literal(list(codes.items()))})],\n"
        for column, codes in value_codes(model).items()
    )
    planes = "".join(map(_plane_text, by_plane(model)))
    parts = [
        _HEAD.format(model.settings),
        f"export const CLASSES = [{classes}];\nexport const COLUMNS = {literal(model.features)};\n",
        Path(__file__).with_name("model.js").read_text("utf-8"),
        f"function kernel(x1, x2, z1, z2) {{\n{kernel}}}\n",
        "".join(f"const {name} = {literal(value)};\n" for name, value in _constants(model).items()),
        f"// For each text column in USED, the index of each value.\n"
        f"const VALUES = new Map([\n{values}]);\n",
        f"{indent(ABOUT_PLANES, '// ')}\nconst PLANES = [\n{planes}];\n",
    ]
    return "\n".join(parts)


def _label(label: object) -> str:
    return f"{label}n" if isinstance(label, int) and abs(label) > _LARGEST_EXACT else literal(label)


def _constants(model: Model) -> dict[str, object]:
    plane, rule = plane_of(model), model.rule
    return {
        **{name.upper(): value for name, value in model.settings.kernel_parameters.items()},
        "WIDTH": model.width,
        "USED": plane.used.tolist(),
        "TAKES_GAPS": plane.is_mixed,
        "RULE": _RULES[rule.method],
        "TIES_BY_SCORE": bool(rule.ties_by_score),
        "ABSTAINS_AT_ZERO": rule.at_zero == NOBODY,
        "ORDER": rule.order.tolist(),
        "PAIRS": class_pairs(len(model.classes)).tolist(),
        "PLATT": None if model.platt is None else model.platt.tolist(),
        "LEAST_PROBABILITY": LEAST_PROBABILITY,
    }


def _plane_text(model: Model) -> str:
    table = plane_table(model)
    machines = [(bias, list(terms.items())) for bias, terms in table.machines]
    entries = table._asdict() | {"machines": machines}
    lines = "".join(f"    {name}: {literal(value)},\n" for name, value in entries.items())
    return f"  {{\n{lines}  }},\n"
