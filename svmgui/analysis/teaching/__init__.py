"""The numbers behind the pages of Learn."""
