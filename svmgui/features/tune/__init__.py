"""The search for a better C and γ."""
