"""A kernel that the user types. It is read into steps, and is never run as Python."""
