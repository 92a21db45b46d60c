"""The Explain tab: why a point gets its class."""
