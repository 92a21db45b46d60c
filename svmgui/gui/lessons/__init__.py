"""Lessons in the window: preparing them, playing them, and answering their questions."""
