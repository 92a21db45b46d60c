"""The presentation, and its slides."""
