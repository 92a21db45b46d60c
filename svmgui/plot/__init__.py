"""From a fit to a picture, on the screen and on paper, with no widgets.

Start with `figure.py`, whose Figure draws one whole plot with a QPainter. Behind the points lies a
backdrop (`backdrop.py`), which a worker paints from a scene (`scene.py`): the regions, lines and
marks, worked out with no Qt. `viewport.py` says what part of the plane is in view. `regions/` finds
each pixel's class, and `paper/` lays a figure out on a page. The other files each draw one part.
"""
