"""A lesson, or any screen, on a projector and as slides. This builds on the lessons.

A presentation shows the window's real canvas and panels, enlarged. Start with `menu.py`, which
joins the window. `frame.py` enlarges and dresses the parts, `bar.py` has the controls below them,
and `slides.py` paints the same frame on paper. A panel names the parts that a presentation does
without by `leave_out`, and may read `workspace.presenting` to say less.
"""
