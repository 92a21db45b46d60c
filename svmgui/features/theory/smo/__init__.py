"""SMO step by step: `numbers` records the solver's steps, and `view` plays them."""
