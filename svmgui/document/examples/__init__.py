"""Points to start from: the bundled samples, and synthetic patterns."""
