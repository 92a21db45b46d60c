"""Questions about a fitted model that several parts of the program ask. No files and no Qt.

`explanation` says why a point gets its class, and `inspection` gives one machine's α, slack and
objectives: start with these two. `formula` writes a machine out, `nu` relates ν to C, `pulls`
shares a point's place and its f among the columns, and `hulls` and `own_line` find what the canvas
draws over the points. `rounding` writes numbers, and `cells` words a row's cells.
"""
