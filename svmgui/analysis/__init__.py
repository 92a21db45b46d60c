"""Questions about a fitted model: why, how good, and what would be better. No files, no Qt."""
