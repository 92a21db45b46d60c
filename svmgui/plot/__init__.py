"""From a fit to a picture, on the screen and on paper, with no widgets."""
