"""What a user works on, as immutable values. No Qt."""
