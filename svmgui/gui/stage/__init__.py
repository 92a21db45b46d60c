"""The middle of the window: the canvas, the strip and the comparison."""
