"""What `@compiled` is made of: one source, run by Python or as cached machine code."""
