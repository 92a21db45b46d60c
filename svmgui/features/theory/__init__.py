"""The Learn tab, with a file or a folder for each topic."""
