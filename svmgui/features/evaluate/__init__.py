"""The Evaluate tab and command: how good the model is."""
