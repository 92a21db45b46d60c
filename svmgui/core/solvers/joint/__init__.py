"""Weston and Watkins' SVM, which solves one problem for all the classes.

`tables.py` states the problem, and `weston_watkins.py` fits it. `working_sets.py` is the solver,
which hands some variables at a time to `parts.py`. `starts.py` only makes it faster.
"""
