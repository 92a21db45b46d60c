"""Each pixel's class and the lines between classes, in NumPy. Start with `render.py`."""
