"""Machines with the logistic or the squared loss."""
