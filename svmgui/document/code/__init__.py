"""Code and commands that train a document's model again."""
