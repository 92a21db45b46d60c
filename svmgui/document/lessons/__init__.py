"""Lessons: their steps, their questions, and the bundled course."""
