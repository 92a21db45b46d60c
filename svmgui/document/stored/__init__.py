"""The fields of a project file: those of a document, of a screen and of a lesson."""
