"""The mathematics. No files and no Qt."""
