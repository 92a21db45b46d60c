"""Machines with the logistic or the squared loss.

Start with `fit.py`, which chooses between two solvers: `weights.py`, and `coefficients.py` with its
`sparse_inverse.py`. Both learn about the loss through `steps.py`.
"""
