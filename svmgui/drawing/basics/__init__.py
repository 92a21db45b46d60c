"""What all drawing is done with: themes, text and markers."""
