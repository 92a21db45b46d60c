"""From a model to each pixel's class, and to the lines between them."""
