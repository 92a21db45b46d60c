"""The left side of the window: classes and settings."""
