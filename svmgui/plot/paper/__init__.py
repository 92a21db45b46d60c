"""Pictures as files and for the clipboard. Start with `pictures.py`."""
