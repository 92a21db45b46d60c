"""Weston–Watkins: one problem for all the classes. `tables.py` states it."""
