"""Dialogs. None blocks: each is opened, and reports back through a callback."""
