"""Verdicts on answers that were worked by hand."""
