"""The one-page report, and the notes that it prints. It marks answers by the lessons' verdicts.

Start with `contents.py`, which says what a report holds. `paper.py` sets that on A4, and `menu.py`
and `command.py` offer it in the window and on the command line.
"""
