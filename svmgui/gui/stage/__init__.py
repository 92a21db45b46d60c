"""The middle of the window.

Start with `stage.py`, which stacks the welcome or a banner, the canvas, its switches and the strip
of machines. The canvas is a Plot (`gui/widgets/plot.py`) whose `tools.py` edit the points.
"""
