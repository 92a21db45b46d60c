"""How good a model is: scores, cross-validation, comparisons and hints."""
