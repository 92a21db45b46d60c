"""Models and rows out, and the fields of stored files."""
