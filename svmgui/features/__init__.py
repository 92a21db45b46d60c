"""All that the explorer can do without. Each feature is a leaf in a folder of its own."""
