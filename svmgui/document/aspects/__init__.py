"""What a `Document` is built up from, each on the last: its parts, its signs and its axes."""
