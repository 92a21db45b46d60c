"""The middle of the window.

Start with `stage.py`, which stacks the banner, the canvas and the strip of machines. The canvas is
a Plot (`gui/widgets/plot.py`) whose `tools.py` edit the points.
"""
