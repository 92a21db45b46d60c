"""The Gram matrix."""
