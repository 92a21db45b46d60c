"""Lessons: their steps, their questions, and the marking of answers."""
