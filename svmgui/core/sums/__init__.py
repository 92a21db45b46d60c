"""Fast ways to evaluate a sum of kernels at many points."""
