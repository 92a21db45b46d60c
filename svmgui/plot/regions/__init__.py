"""Each pixel's class and the lines between the classes, with no Qt.

Start with `render.py`. It evaluates the machines on a coarse grid (`grid.py`), finds each pixel's
zone (`zones.py`), colours the zones (`shading.py`) and traces their borders (`outlines.py`).
"""
