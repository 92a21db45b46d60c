"""The tabs on the right. A hidden one does no work."""
