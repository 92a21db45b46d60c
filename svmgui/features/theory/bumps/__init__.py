"""A machine as a sum of bumps: `numbers` finds the terms, and `view` draws and lists them."""
