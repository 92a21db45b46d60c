"""Data frames and Arrow tables, whose columns have names."""

from typing import Any


def column_names(X: Any) -> tuple[str, ...] | None:
    """Of a data frame or an Arrow table. The numbers that pandas gives columns are no names."""
    names = tuple(X.column_names if hasattr(type(X), "column_names") else getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None
