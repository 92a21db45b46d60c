"""Formulas in a text: LaTeX between dollar signs, as the rich text that Qt can draw.

latex2mathml parses a formula. Of its result only the characters and their places are used, so a
formula cannot link to anything, load anything or run anything.
"""

import re
import unicodedata
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element

# Prices, as in "$5 and $10", are no formula. One that starts with a space needs a sign of LaTeX.
_FORMULA = re.compile(r"(?<!\\)(\$\$?)((?=\S)[^$]*[^\s$\\]|(?=[^$]*[\\^_]) [^$]*[^$\\])\1(?!\d)")
_OPERATOR = "[=≠≈<>≤≥+−×·/]"
_SPACE_IN_A_FORMULA = re.compile(
    rf" (?={_OPERATOR} )|(?<= {_OPERATOR}) |(?<=Σ) |(?<=√\d) |(?<=,) (?=−?[\d.]+\))"
)
_RELATIONS = set("=≠≈<>≤≥⩽⩾≡∈∉∝→←↦⇒⇔⟹⟺≪≫∼⪰≻")
_SIGNS = set("+−±×")  # they stand between two terms, or else before one
_OPENINGS = {*"([{⟨,;", *_RELATIONS, *_SIGNS, ""}
_CLOSINGS = {*")]},;.", *_RELATIONS, *_SIGNS, ""}
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303", "→": "\u20d7"}
_SPACES = {"0": "\u2009", "1": "\u2003", "2": "\u2003\u2003"}  # by the whole ems of their width
_SCRIPTS = {  # the tags of what follows the base
    **dict.fromkeys(("msub", "munder"), ("sub",)),
    **dict.fromkeys(("msup", "mover"), ("sup",)),
    **dict.fromkeys(("msubsup", "munderover"), ("sub", "sup")),
}
_SMALL_DIGITS = {
    "sub": str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ"),
    "sup": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"),
}
_LONGEST_UNBROKEN = 30  # characters; a longer formula may be broken between two lines


def rich_text(text: str) -> str:
    """Set the formulas in a text, and escape the rest. Bad LaTeX stays as it was typed."""
    parts, end = [], 0
    for found in _FORMULA.finditer(text):
        parts += [_words(text[end : found.start()]), _formula(found[2]) or _words(found[0])]
        end = found.end()
    return "".join(parts) + _words(text[end:])


def with_whole_formulas(text: str) -> str:
    """Keep plain formulas and pairs of numbers on one line."""
    return _SPACE_IN_A_FORMULA.sub("\xa0", text).replace("/‖", "/\u2060‖")  # a word joiner


def _words(text: str) -> str:
    plain = with_whole_formulas(text.replace(r"\$", "$").expandtabs(4))
    return escape(plain, quote=False).replace("  ", " \xa0").replace("\n", "<br>")


def _formula(latex: str) -> str:
    """Return the formula as rich text, or "" if it cannot be read."""
    from latex2mathml.converter import convert_to_element  # slow to load, and seldom needed

    if latex.count("{") - latex.count(r"\{") != latex.count("}") - latex.count(r"\}"):
        return ""
    try:
        written = _set(convert_to_element(latex), is_small=False)
    except Exception:  # the library's errors have no base class of their own
        return ""
    is_short = len(_untagged(written)) <= _LONGEST_UNBROKEN
    return written.replace(" ", "\xa0") if is_short else written


def _set(node: Element, is_small: bool) -> str:
    """Write an element of MathML. Within a subscript or a superscript it `is_small`."""
    match node.tag:
        case "mi" | "mn" | "mo" | "mtext":
            return _characters(node)
        case "mspace":
            return _SPACES.get(node.attrib["width"][0], "")
        case "math" | "mrow" | "mstyle":
            return "".join(_in_row(node, place, is_small) for place in range(len(node)))
        case "mfrac" if "linethickness" not in node.attrib:
            above, below = node
            if (_text(above), _text(below)) == ("1", "2"):
                return "½"
            return f"{_grouped(above, is_small, is_loose=True)}/{_grouped(below, is_small)}"
        case "msqrt":
            return "√" + _grouped(node, is_small)
        case "mover" if _text(node[1]) in _ACCENTS:
            return _set(node[0], is_small) + _ACCENTS[_text(node[1])]
    base, *scripts = node
    written = _set(base, is_small)
    if base.tag == "mfrac":
        written = f"({written})"
    for tag, script in zip(_SCRIPTS[node.tag], scripts, strict=True):
        written += _script(tag, _set(script, is_small=True), is_small)
    return written


def _in_row(row: Element, place: int, is_small: bool) -> str:
    """Write one child of a row, after its space. A fraction before a factor gets parentheses."""
    written = _set(row[place], is_small)
    following = _text(row[place + 1]) if place + 1 < len(row) else ""
    is_fraction = row[place].tag in ("mfrac", "mstyle") and "/" in _untagged(written)
    if is_fraction and following not in _CLOSINGS:
        written = f"({written})"
    return written if is_small or not place else _gap(row, place) + written


def _untagged(written: str) -> str:
    return re.sub("<.*?>", "", written)


def _script(tag: str, written: str, is_nested: bool) -> str:
    """Qt has only one level of scripts, so the second level uses Unicode's small characters."""
    if tag == "sup" and written in ("2", "3"):  # Qt may cut off the top of its own
        return written.translate(_SMALL_DIGITS[tag])
    if not is_nested:
        return f"<{tag}>{written}</{tag}>"
    if all(ord(character) in _SMALL_DIGITS[tag] for character in written):
        return written.translate(_SMALL_DIGITS[tag])
    return f"{'_' if tag == 'sub' else '^'}({written})"


def _characters(node: Element) -> str:
    text = _text(node)
    if text.startswith("\\") and len(text) > 1:
        raise ValueError(f"{text} is no command that is known")
    if len(text) == 1 and unicodedata.name(text, "").startswith("MATHEMATICAL BOLD"):
        return f"<b>{unicodedata.normalize('NFKC', text)}</b>"  # few fonts have such letters
    return escape(text.replace("∑", "Σ"), quote=False)


def _text(node: Element) -> str:
    return unescape("".join(node.itertext()))


def _gap(row: Element, place: int) -> str:
    """Return the space before this child of the row, as a book would leave it."""
    earlier = _text(row[place - 2]) if place > 1 else ""
    left, right = row[place - 1], row[place]
    before, after = _text(left), _text(right)
    # A line may break after a relation or before a sign, so that each sign stays with its term.
    if before in (*_RELATIONS, ",", ";") or (after in _SIGNS and before not in _OPENINGS):
        return " "
    if after in _RELATIONS or (before in _SIGNS and earlier not in _OPENINGS):
        return "\xa0"
    is_enclosed = before in _OPENINGS or after in _CLOSINGS
    is_apart = _stands_apart(right) or (_stands_apart(left) and not after.startswith("("))
    return "\xa0" if is_apart and not is_enclosed else ""


def _stands_apart(node: Element) -> bool:
    """Whether this is a name such as "max", a sum, or a root, which has no clear end."""
    base = node[0] if node.tag in _SCRIPTS else node
    text = _text(base)
    is_name = base.tag in ("mi", "mo") and len(text) > 1
    return is_name or text in ("∑", "Σ", "∏") or base.tag == "msqrt"


def _grouped(node: Element, is_small: bool, *, is_loose: bool = False) -> str:
    """Write a part of a fraction or of a root, in parentheses if it would be misread without.

    A numerator `is_loose`: a product needs none there.
    """
    while node.tag in ("mrow", "msqrt") and len(node) == 1:
        node = node[0]
    written = _set(node, is_small)
    terms = [_text(child)[:1] for child in node] if node.tag == "mrow" else []
    is_norm = terms[:1] == terms[-1:] == ["‖"] and terms.count("‖") == 2
    has_sum = any(right in _SIGNS for _, right in pairwise(terms))
    is_compound = has_sum if is_loose else bool(terms)
    return f"({written})" if node.tag == "mfrac" or (is_compound and not is_norm) else written
