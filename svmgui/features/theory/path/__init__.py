"""The path of C: `numbers` fits a machine at each C, and `view` draws the three plots."""
