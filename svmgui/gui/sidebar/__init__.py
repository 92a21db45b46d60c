"""The left side of the window: the classes, the settings, and what the canvas shows.

Start with sidebar.py. controls.py builds each setting's control from document/shown_settings.py.
"""
