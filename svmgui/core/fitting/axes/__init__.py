"""The ways of making a plane from any number of columns.

Start with `choose.py`, which picks among learned axes, the best pair and the principal axes.
"""
