"""Playing, preparing and marking lessons, and the bundled course."""
