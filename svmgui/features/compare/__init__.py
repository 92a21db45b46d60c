"""The Compare view: several models side by side."""
