"""The triangle: all the duels of a model that has a plane for each.

`numbers.py` says what each duel shows, and how a row fares in them. `picture.py` lays that out and
draws it, for the screen and for paper, and `view.py` puts it in the canvas's place.
"""
