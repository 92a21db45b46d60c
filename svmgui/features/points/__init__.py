"""The Points tab: one machine's numbers, and a table of what it makes of every point.

Start with `panel`. `columns` has an object for each column, and `table` hands those to Qt.
`working` shows w, b and the objectives, with the conditions that `kkt` writes out. Under the
triangle there is no one machine, and `rows` has the columns.
"""
