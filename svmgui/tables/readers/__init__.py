"""A reader for each kind of file. Each gives a `Grid` of cells, and interprets no cell.

Start with `delimited`, which cuts text into cells with `splitting` and finds its header with
`layout`.
"""
