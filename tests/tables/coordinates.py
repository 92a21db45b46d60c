from svmgui.tables import read_table
from svmgui.tables.matching import rows_to_classify


def read_coordinates(source, names, x=None, y=None):
    """As `svmgui predict` reads a table for a model of two columns."""
    advice = "Pass --x and --y."
    rows, notes = rows_to_classify(read_table(source), names and names[:2], None, x, y, advice)
    return rows.features, notes
