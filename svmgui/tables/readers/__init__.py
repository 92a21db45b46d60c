"""One reader for each form of table. Each turns bytes or text into a `Grid` of cells."""
