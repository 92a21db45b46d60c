"""What one window knows, and the work that follows from it. No widgets."""
