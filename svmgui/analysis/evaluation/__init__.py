"""How good a model is, and which settings are best."""
