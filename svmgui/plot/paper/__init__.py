"""Pictures as files and for the clipboard.

Start with `pictures.py`, which draws a project. `sheet.py` lays out its page, `plate.py` does the
same for a chart or a table, and `files.py` turns either into PNG, SVG or PDF.
"""
