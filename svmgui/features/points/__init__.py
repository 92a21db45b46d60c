"""The Points tab: one machine's numbers, and what it makes of every point."""
