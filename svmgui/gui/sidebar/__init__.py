"""The left side of the window: the classes and the settings.

Start with sidebar.py. controls.py builds each setting's control from document/shown_settings.py.
"""
