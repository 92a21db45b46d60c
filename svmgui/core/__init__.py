"""The support vector machine itself, with no files and no Qt.

The files here say what a model is: start with `settings.py` and `model.py`. `fitting/` goes from
labelled points to a model, `solvers/` solves one optimisation problem, and `sums/` evaluates a
model's f quickly. Stored pickles name `model`, `settings`, `scaling`, `machines`, `kernels` and
`strategies`, so those six must stay where they are.
"""
