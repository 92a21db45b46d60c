"""A document over time: where it came from, its undo steps, and what is unsaved."""
