"""What a plot may add to its regions and points."""
