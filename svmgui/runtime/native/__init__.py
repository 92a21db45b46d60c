"""What `@compiled` is made of: one source, which runs in Python or as cached machine code.

Start with `loop.py`, the source, and `job.py`, a source with the types of its arguments.
`interpreter.py` runs a loop in Python, and `at_once.py` hands parts of it to NumPy. `pool.py` and
`worker.py` compile jobs in other processes, through `numba_internals.py`, and `cache.py` keeps
the results.
"""
