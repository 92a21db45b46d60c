"""A machine as a sum of bumps."""
