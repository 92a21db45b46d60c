"""The path of C."""
