"""How good a model is, measured honestly. Nothing here needs Qt.

Start with `score`, the one definition of a score. `validation` has the one loop over folds, which
cross-validation, tuning and the `cards` for a wide table all use. `hints` finds what is plainly
off about a model.
"""
