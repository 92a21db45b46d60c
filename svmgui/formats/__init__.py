"""Tables in; models, projects and points out."""
