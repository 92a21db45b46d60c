"""Weka's ARFF: declared attributes, and then dense or sparse rows."""

import re
from itertools import takewhile

from svmgui.runtime.language import refused, tr
from svmgui.tables.grid import Check, Grid, Role, check_shape, wrong_width
from svmgui.tables.readers.splitting import Splitter, chunks, first_lines
from svmgui.tables.words import guard, is_label_name, quoted

_NULL = "<null>"
_KEYWORDS = {"@input": "inputs", "@inputs": "inputs", "@output": "outputs", "@outputs": "outputs"}
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[{},]|%.*|[^\s,{}%]+""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class _Attribute:
    """One column, made from the words that follow @attribute."""

    def __init__(self, name: str, kind: str = "numeric", *tokens: str) -> None:
        self.name = _unquoted(name)
        self.is_number = kind.lower().startswith(("numeric", "real", "integer"))
        words = [word for word in tokens if word != "}"]
        self.values = _values(words, None) if kind == "{" else []  # If it is nominal.
        # The cell that a sparse row leaves out.
        self.omitted = self.cell(self.values[0]) if self.values else "0" if self.is_number else "?"

    def cell(self, word: str) -> str:
        """Return a word's cell. Only a bare ? is missing, so text such as NA is guarded."""
        if word in ("", "?") or word.lower() == _NULL:
            return word and "?"
        text = _unquoted(word)
        return guard(text) if text and not self.is_number else text

    @property
    def is_plain(self) -> bool:
        """Whether every value that the column can have is its own cell."""
        is_guarded = any(self.cell(word) != _unquoted(word) for word in self.values)
        return self.is_number or (bool(self.values) and not is_guarded)


def is_arff(text: str) -> bool:
    """Whether the text starts as an ARFF file does. KEEL's files count too."""
    starts = ("@relation", "@attribute")
    return any(line.strip().lower().startswith(starts) for line in first_lines(text)[:20])


def read_arff(text: str, check: Check) -> Grid:
    """Read every row, and ignore the rows' weights."""
    attributes, keel_lists, first_line = _read_header(text)
    grid = Grid([attribute.name for attribute in attributes])
    grid.roles = {i: Role.CATEGORY for i, a in enumerate(attributes) if not a.is_number}
    if keel_lists:
        _declare_roles(grid, keel_lists)
    elif not any(map(is_label_name, grid.names)):
        grid.label = max((i for i, a in enumerate(attributes) if a.values), default=None)
    are_plain = all(attribute.is_plain for attribute in attributes)
    omitted = [attribute.omitted for attribute in attributes]
    numbers = {index for index, attribute in enumerate(attributes) if attribute.is_number}
    splitter = Splitter(",", quote="'")
    has_weights = False
    for lines, chunk in chunks(text, first_line):
        check()
        is_plain = are_plain and not any(mark in chunk for mark in '"{<')
        if is_plain and (columns := splitter.columns(chunk, len(attributes), numbers)):
            grid.add_columns(lines, columns)
            continue
        rows = []
        for number, line in zip(lines, chunk.split("\n"), strict=False):
            tokens = _tokens(line)
            if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                has_weights = True
                tokens = tokens[:-4] if tokens[-4] == "," else tokens[:-3]
            if tokens[:1] == ["{"]:
                rows.append((number, _sparse_cells(number, tokens, attributes, omitted)))
            elif words := _values(tokens, len(attributes)):
                if len(words) != len(attributes):
                    grid.faults[number] = wrong_width(len(words), len(attributes))
                rows.append((number, list(map(_Attribute.cell, attributes, words))))
            check_shape(len(rows), len(attributes))
        grid.add_rows(rows, check)
    if has_weights:
        grid.notes.append(tr("The rows have weights, which are not used: each row counts once."))
    return grid


def _read_header(text: str) -> tuple[list[_Attribute], dict[str, list[str]], int]:
    """Return the attributes, KEEL's lists of them, and the first line of data."""
    attributes: list[_Attribute] = []
    keel_lists: dict[str, list[str]] = {}
    bags = 0  # The attributes inside a relational one are no columns.
    for lines, chunk in chunks(text):
        for number, line in zip(lines, chunk.split("\n"), strict=False):
            keyword, *tokens = _tokens(line) or [""]
            keyword = keyword.lower()
            if keyword == "@attribute" and tokens:
                if not bags:
                    attributes.append(_Attribute(*tokens))
                if tokens[-1].lower() == "relational":
                    bags += 1
            elif keyword == "@end" and bags:
                bags -= 1
            elif keyword in _KEYWORDS:
                names = [_unquoted(word) for word in tokens if word != ","]
                keel_lists[_KEYWORDS[keyword]] = names
            elif keyword == "@data" and attributes:
                return attributes, keel_lists, number + 1
    raise refused("The ARFF header needs @attribute lines and then a @data line.")


def _declare_roles(grid: Grid, lists: dict[str, list[str]]) -> None:
    """Apply KEEL's lists: the first output is the label, and only inputs can be features."""
    places = {name.casefold(): index for index, name in enumerate(grid.names)}
    places |= {name: index for index, name in enumerate(grid.names)}

    def column(keyword: str, name: str) -> int:
        if (index := places.get(name, places.get(name.casefold()))) is None:
            raise refused(
                "@{keyword} names {name}, which is no attribute.",
                keyword=keyword,
                name=quoted(name),
            )
        return index

    outputs, inputs = (
        [column(keyword, name) for name in lists.get(keyword, [])]
        for keyword in ("outputs", "inputs")
    )
    every = set(places.values())
    others = every - (set(inputs) or every - set(outputs))
    grid.label = outputs[0] if outputs else max(others or every)
    grid.roles |= dict.fromkeys(others - {grid.label}, Role.IGNORED)


def _tokens(line: str) -> list[str]:
    return list(takewhile(lambda token: token[0] != "%", _TOKEN.findall(line)))


def _values(tokens: list[str], count: int | None) -> list[str]:
    """Group tokens into values. Spaces part values too, unless only commas give the `count`."""
    words = [token for token in tokens if token != ","]
    if len(words) == count or "," not in tokens:
        return words
    groups: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    return [" ".join(group) for group in groups] if words else []


def _sparse_cells(
    line: int, tokens: list[str], attributes: list[_Attribute], omitted: list[str]
) -> list[str]:
    words = [token for token in tokens if token not in ("{", ",", "}")]
    if len(words) % 2 or tokens[-1] != "}":
        raise refused(
            "Line {line}: a sparse row needs pairs of index and value in braces.", line=line
        )
    cells = omitted.copy()
    for index, word in zip(words[::2], words[1::2], strict=True):
        if not index.isdecimal() or len(index) > 9 or int(index) >= len(cells):
            raise refused(
                "Line {line}: there is no attribute number {number}.",
                line=line,
                number=quoted(index),
            )
        cells[int(index)] = attributes[int(index)].cell(word)
    return cells


def _unquoted(word: str) -> str:
    if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
        return word
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), word[1:-1])
