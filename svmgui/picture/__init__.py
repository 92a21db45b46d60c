"""From a model and a viewport to pixels and polylines. No Qt."""
