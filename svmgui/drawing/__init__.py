"""Painting a plot with QPainter: the same code serves the screen, thumbnails and exports."""
