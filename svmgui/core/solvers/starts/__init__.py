"""Accelerators that only bring the coefficients near the optimum."""
