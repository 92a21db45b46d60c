"""Sets paragraphs and tables on paper, from the same blocks that `exports/latex.py` takes."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QTextDocument

from svmgui.exports.latex import Block, Heading, LatexTable, Prose
from svmgui.plot.formulas import rich_text
from svmgui.plot.theme import LIGHT

_WIDEST_CELL = 220
_STYLE = f"""
    p, td {{ color: {LIGHT.ink}; white-space: pre-wrap; }}
    p {{ margin: 0 0 4px; }}
    td {{ padding: 2px 7px; }}
    .heading, .title {{ font-size: 13px; font-weight: bold; margin-bottom: 2px; }}
    .title {{ font-size: 20px; }}
    .head {{ border-top: 1px solid {LIGHT.ink}; border-bottom: 1px solid {LIGHT.muted}; }}
    .foot {{ border-bottom: 1px solid {LIGHT.ink}; }}
    .fact, .label {{ padding: 1px 0 2px; }}
    .label {{ color: {LIGHT.muted}; padding-right: 12px; }}
    .first {{ border-top: 1px solid {LIGHT.line}; padding-top: 3px; }}
"""


def typeset(blocks: Sequence[Block], font: QFont, width: int = -1) -> QTextDocument:
    """Lay out the blocks, wrapped at `width`. With no width, nothing is wrapped.

    A Heading that comes first is the title. A table whose titles are all empty is a list of facts.
    """
    font = QFont(font)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # as wide at any scale
    parts = []
    for block in blocks:
        if isinstance(block, LatexTable):
            parts.append(_table(block, font) if any(block.header) else _facts(block))
        elif isinstance(block, Heading):
            parts.append(_element("p", block, "heading" if parts else "title"))
        else:
            parts.append(_element("p", block))
    QEventLoop()  # a long text starts a timer, for which a worker thread needs an event loop
    document = QTextDocument(defaultFont=font, documentMargin=0, useDesignMetrics=True)
    document.setDefaultStyleSheet(_STYLE)
    document.setHtml("".join(parts))
    document.setTextWidth(width)
    return document


def _element(tag: str, text: str, style: str = "", attributes: str = "") -> str:
    """Every text passes through here, so that none can be taken for markup."""
    lines = "<br>".join(map(escape, text.expandtabs(4).splitlines()))
    if isinstance(text, Prose):
        lines = rich_text(text)
    return f'<{tag} class="{style}" {attributes}>{lines}</{tag}>'


def _table(table: LatexTable, font: QFont) -> str:
    """Write a table with three rules, as in a book. A long text loses its middle."""
    metrics = QFontMetricsF(font)
    sides = ["right" if table.is_numeric(column) else "left" for column in range(len(table.header))]
    html = '<table cellspacing="0" style="margin-bottom: 8px">'
    for row, texts in enumerate([table.header, *table.rows]):
        style = {len(table.rows): "foot", 0: "head"}.get(row, "")
        html += "<tr>"
        for text, side in zip(texts, sides, strict=True):
            cut = metrics.elidedText(
                " ".join(text.split()), Qt.TextElideMode.ElideMiddle, _WIDEST_CELL
            )
            html += _element("td", cut, style, f'align="{side}"')
    return html + "</table>"


def _facts(table: LatexTable) -> str:
    """Write the rows across the page, under a rule. A text before the last is a grey label."""
    html = '<table cellspacing="0" width="100%" style="margin-bottom: 8px">'
    for row, (*labels, text) in enumerate(table.rows):
        first = "" if row else "first"
        html += "<tr>"
        html += "".join(_element("td", each, f"label {first}", 'width="190"') for each in labels)
        html += _element("td", text, f"fact {first}")
    return html + "</table>"
