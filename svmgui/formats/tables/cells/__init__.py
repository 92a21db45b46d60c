"""Cells of text, and what they mean."""
