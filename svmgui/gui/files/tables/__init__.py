"""The dialogs in which a table's columns and axes are chosen."""
