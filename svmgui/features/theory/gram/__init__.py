"""The Gram matrix: `numbers` finds it with its eigenvalues, and `view` draws it."""
