"""From labelled points and settings to a model, with its probabilities."""
