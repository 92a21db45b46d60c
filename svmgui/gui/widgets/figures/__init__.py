"""Charts, grids and sheets that can be magnified, copied and saved."""
