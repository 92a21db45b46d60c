"""Presenting on a projector, and slides."""
