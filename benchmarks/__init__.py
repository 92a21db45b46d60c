"""Measurements against LIBSVM and Intel's SVC. Run each as `python -m benchmarks.NAME`."""
