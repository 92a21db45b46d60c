"""Work into and out of the window. No dialog blocks: each reports back through a callback.

Start with `opening.py`, `saving.py` and `exporting.py`. The other files are their dialogs, the
autosave, and the classifying of a table. `write_file`, in `gui/widgets/dialog.py`, writes a file.
"""
