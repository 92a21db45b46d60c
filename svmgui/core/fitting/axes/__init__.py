"""The ways of making a plane from any number of columns."""
