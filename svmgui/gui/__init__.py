"""The explorer's window, which knows the features only through their table.

Start with workspace.py, which holds a window's state, and results.py, which refits after each edit
on a thread from runner.py. window.py puts the parts together: sidebar/ on the left, stage/ in the
middle, accuracy.py and tabs.py on the right, and menus.py, whose File commands are in files/.
widgets/ is the kit that all of them and the features are built from.
"""
