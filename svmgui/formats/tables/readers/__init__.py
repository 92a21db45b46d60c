"""One module for each form of table. Each gives a grid of cells."""
