"""Lessons: playing them, preparing them, and answering their questions.

What a lesson is, and how it is stored, is in document/lesson.py. Start with `playing.py`, which
joins the window. `preparing.py` has the desk at which steps are made. `questions.py` has a class
for each kind of question, `verdicts.py` their mathematics, `answering.py` their panel and
`forms.py` what takes the answers. `marking.py` marks a class. `course/` holds the bundled lessons.
"""
