"""From a problem to its machines."""
