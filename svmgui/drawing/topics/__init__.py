"""The pictures on the pages of Learn."""
