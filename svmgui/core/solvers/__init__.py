"""The solvers, which turn a `Problem` (`problem.py`) into its machines.

Start with `dual.py`, which states the ordinary SVM's problem, and `smo.py`, which solves it.
`hinge.py` fits all of a model's machines that way, and `nu.py` adds what ν needs. `newton.py`,
`working_sets.py`, `coarse_start.py`, `neighbourhoods.py` and `tiles.py` only make that faster.
`refits.py` fits the folds for calibration. The other formulations are in `joint/` (Weston–Watkins)
and `smooth/` (the logistic and squared losses).
"""
