"""Fast ways to evaluate a sum of kernels at many points.

Start with `choice.py`, which picks one of the ways in `direct.py`, `lattice.py` and `nearby.py`.
`field.py` evaluates machines on a grid, for pictures and for large batches of predictions.
"""
