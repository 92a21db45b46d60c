"""The pages of the Learn tab."""
