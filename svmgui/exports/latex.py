"""Blocks of text and tables, and how they are written as LaTeX that needs no package.

`plot/paper/typeset.py` sets the same blocks on paper. A user's text is never taken for markup.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple


class Maths(str):
    """A number or a formula, as the window writes it. Any other string is text."""


class Statement(str):
    """Words of our own, with formulas among them."""


class Prose(str):
    """A user's words, which on paper may have formulas between dollar signs."""


class Heading(str):
    """The title of the blocks that follow it."""


class LatexTable(NamedTuple):
    """A table of texts. A column is aligned to the right if all that is in it is `Maths`."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    omitted: str = ""  # a last line, on the rows that are left out
    outlined: tuple[int, int] | None = None  # a row and a column

    def is_numeric(self, column: int) -> bool:
        """Whether the column holds only numbers, or nothing."""
        return all(isinstance(row[column], Maths) or not row[column] for row in self.rows)


Block = str | LatexTable  # a string is a paragraph


def texts_in(blocks: Sequence[Block]) -> Iterator[str]:
    """Yield every paragraph and every cell."""
    for block in blocks:
        for row in [[block]] if isinstance(block, str) else [block.header, *block.rows]:
            yield from row


class _Size(NamedTuple):
    """How tightly a table is set."""

    command: str
    scale: float  # of the letters' widths
    padding: int  # on either side of a cell, in points
    heading_width: int  # in characters


_SIZES = (
    _Size("", 1, 6, 11),
    _Size(r"\footnotesize", 0.85, 3, 7),
    _Size(r"\scriptsize", 0.8, 2, 7),
)
_PAGE_WIDTH = 340  # points; the text of an `article` has 345
_WIDTHS = {  # of TeX's letters, in points; any other has about 5.2
    **dict.fromkeys(" .,:;'[]fijl", 3),
    **dict.fromkeys("()rst", 4),
    **dict.fromkeys("ce", 4.5),
    **dict.fromkeys("0123456789agoz", 5),
    **dict.fromkeys("bdhnpu", 5.6),
    **dict.fromkeys("ABCDEFGHKLNOPQRTUVXYZw−+=<>·×&", 7.8),
    **dict.fromkeys("MWm%↓→", 10),
}
_GREEK = "αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"


def _greek(letter: str) -> str:
    """Return TeX's command for a Greek letter. Unicode has the same names, but for lambda."""
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return rf"\{name.capitalize() if letter.isupper() else name.lower()} "


_SYMBOLS = {
    **{letter: _greek(letter) for letter in _GREEK},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο−", "ABEZHIKMNOPTXo-", strict=True)),
    "∑": r"\sum ",
    "·": r"\cdot ",
    "×": r"\times ",
    "±": r"\pm ",
    "≤": r"\le ",
    "≥": r"\ge ",
    "≠": r"\ne ",
    "≈": r"\approx ",
    "∞": r"\infty ",
    "√": r"\surd ",
    "‖": r"\|",
    "½": r"\frac{1}{2}",
    "→": r"\rightarrow ",
    "↓": r"\downarrow ",
    "╲": r"\backslash ",
    "…": r"\ldots ",
}
_ESCAPES = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    # At the start of a row, these would be read as options of the \\ before them.
    "[": "{[}",
    "*": "{*}",
}
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_PLAIN = str.maketrans(_LOWERED + _RAISED, "01234567890123456789-")
_SCRIPTS = _LOWERED + _RAISED
_SIGNS = "".join(_SYMBOLS)
_MATHS_IN_TEXT = re.compile(
    rf"((?:‖w‖|(?<![^\W\d])[a-z](?=[{_LOWERED}])|[{_SIGNS}{_SCRIPTS}])+)",
)
_TOKEN = re.compile(
    r"(?P<mantissa>\d*\.?\d+)e(?P<exponent>[-+−]?\d+)"
    r"|(?P<grouped>\d{1,3}(?:,\d{3})+)"
    rf"|(?P<name>(?![\d])[^\W{_SIGNS}{_SCRIPTS}]+)"
    rf"|(?P<scripts>[{_SCRIPTS}]+)|.",
    re.DOTALL,
)
_WORD = re.compile(r"[^\W\d]{2,}[,.:;)]*")


def latex_of(title: str, blocks: Sequence[Block]) -> str:
    """Write the title as a comment, each table as a `tabular` and each string as a paragraph."""
    parts = [_fitted(each) if isinstance(each, LatexTable) else _written(each) for each in blocks]
    return f"% {_one_line(title)}\n" + "\n\n\\smallskip\n".join(parts) + "\n"


def _fitted(table: LatexTable) -> str:
    """Write a table in the largest size that fits the page, or else cut it between its columns."""
    for size in _SIZES:
        widths = [_column_width(table, column, size) for column in range(len(table.header))]
        if sum(widths) <= _PAGE_WIDTH:
            break
    parts = [[0]]  # each starts with the first column, which tells the rows apart
    for column in range(1, len(widths)):
        if len(parts[-1]) > 1 and sum(widths[c] for c in (*parts[-1], column)) > _PAGE_WIDTH:
            parts.append([0])
        parts[-1].append(column)
    text = "\n\n\\smallskip\n".join(_tabular(table, columns, size) for columns in parts)
    if not size.command:
        return text
    return f"{{{size.command}\\setlength{{\\tabcolsep}}{{{size.padding}pt}}\n{text}\\par}}"


def _column_width(table: LatexTable, column: int, size: _Size) -> float:
    """Estimate the width of a column, in points."""
    lines = [*_stacked(table.header[column], size), *(row[column] for row in table.rows)]
    widest = max(
        sum(10 if _is_wide(letter) else _WIDTHS.get(letter, 5.2) for letter in line)
        for line in lines
    )
    return size.scale * widest + 2 * size.padding


def _tabular(table: LatexTable, columns: list[int], size: _Size) -> str:
    alignment = "".join("r" if table.is_numeric(column) else "l" for column in columns)
    cells = [[_written(row[column]) for column in columns] for row in table.rows]
    if table.outlined and table.outlined[1] in columns:
        row, place = table.outlined[0], columns.index(table.outlined[1])
        cells[row][place] = rf"\fbox{{{cells[row][place]}}}"
    lines = [
        rf"\noindent\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        " & ".join(_heading(table.header[column], size) for column in columns) + r" \\",
        r"\hline",
        *(" & ".join(row) + r" \\" for row in cells),
        r"\hline",
    ]
    if table.omitted:
        lines.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{{_text(table.omitted)}}} \\")
    return "\n".join([*lines, r"\end{tabular}"])


def _stacked(title: str, size: _Size) -> list[str]:
    """Break a column's title into lines, so that a long name leaves its column narrow."""
    tied = re.sub(" (?=[↓→])", "\xa0", title)  # an arrow stays with its word
    lines = textwrap.wrap(tied, size.heading_width, break_long_words=False, break_on_hyphens=False)
    return [title] if isinstance(title, Maths) or len(lines) < 2 else lines


def _heading(title: str, size: _Size) -> str:
    lines = _stacked(title, size)
    if len(lines) == 1:
        return _written(title)
    return r"\shortstack{" + r"\\".join(map(_text, lines)) + "}"


def _written(text: str) -> str:
    if isinstance(text, Maths):
        return _maths(text)
    if isinstance(text, Statement):
        runs = groupby(text.replace("Σ", "∑").split(), _is_word)
        return " ".join((_text if is_word else _maths)(" ".join(run)) for is_word, run in runs)
    return _text(text)


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in ("W", "F")


def _is_word(text: str) -> bool:
    if any(map(_is_wide, text)):
        return True  # Chinese has no spaces between its words, and maths could not be wrapped
    return bool(_WORD.fullmatch(text)) and not _MATHS_IN_TEXT.search(text)


def _one_line(text: str) -> str:
    printable = (" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return " ".join(unicodedata.normalize("NFC", "".join(printable)).split())


def _text(text: str) -> str:
    """Greek letters and signs are set as maths, since TeX's text fonts lack them."""
    pieces = _MATHS_IN_TEXT.split(_one_line(text))
    return "".join(_maths(piece) if k % 2 else _escaped(piece) for k, piece in enumerate(pieces))


def _escaped(text: str) -> str:
    escaped = text.translate(str.maketrans(_ESCAPES))
    return re.sub(r"([-,])(?=\1)", r"\1{}", escaped)  # or two would make one sign


def _maths(formula: str) -> str:
    written = _TOKEN.sub(_token, _one_line(formula))
    return f"${' '.join(written.split())}$" if written else ""


def _token(found: re.Match[str]) -> str:
    token = found[0]
    if found["mantissa"]:
        power = f"10^{{{int(found['exponent'].replace('−', '-'))}}}"
        return power if found["mantissa"] == "1" else rf"{found['mantissa']}\times {power}"
    if found["grouped"]:
        return token.replace(",", "{,}")
    if found["scripts"]:
        runs = groupby(token, lambda letter: "_" if letter in _LOWERED else "^")
        scripts = [f"{sign}{{{''.join(run).translate(_PLAIN)}}}" for sign, run in runs]
        return ("" if len(scripts) <= 2 else "{}").join(scripts)  # TeX takes one of each
    if token == "inf":
        return _SYMBOLS["∞"]
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    if re.fullmatch(r"[a-zA-Z]{1,2}|[-+=<>/(),.:;?\d ]", token, re.ASCII):
        return token
    return r"\%" if token == "%" else rf"\,\mbox{{{_escaped(token)}}}"
