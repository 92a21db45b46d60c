"""Pictures, plates and reports, laid out for a file or the clipboard."""
