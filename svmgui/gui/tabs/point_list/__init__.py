"""The parts of the Points tab."""
