"""The one-page report, and the notes that it prints."""
