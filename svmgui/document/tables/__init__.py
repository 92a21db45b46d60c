"""A document's dealings with tables: reading them, choosing columns, writing rows."""
